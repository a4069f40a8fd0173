import { OLDEST_NATS } from '@bloom/settings';
import { execa } from 'execa';
import which from 'which';
import { unpackDebianPackage } from './debian.ts';
import { findNatsServer, type NatsProgram, type Search } from './find.ts';

export interface Obtaining extends Search {
  tell: (text: string) => void;
  /** Asked before anything is installed outside the cache. Without it, nothing is. */
  confirm?: (question: string) => Promise<boolean>;
}

const NEEDED = `Bloom needs nats-server ${OLDEST_NATS} or later`;

const has = (program: string) => which.sync(program, { nothrow: true }) !== null;
const hasApt = () => process.platform === 'linux' && has('apt-get');

const COMMANDS = {
  brew: 'brew install nats-server',
  apk: 'sudo apk add nats-server',
  pacman: 'sudo pacman -S nats-server',
  micromamba: 'micromamba install -c conda-forge nats-server',
  conda: 'conda install -c conda-forge nats-server',
  go: 'go install github.com/nats-io/nats-server/v2@latest',
};

function byHand(): string {
  const [, command] = Object.entries(COMMANDS).find(([manager]) => has(manager)) ?? [];
  if (command) return `Install it with: ${command}`;
  return 'Download it from https://nats.io/download, and set BLOOM_NATS_SERVER to its path.';
}

/** What is to be done on this machine when it has no `nats-server` that will do, and whether Bloom does it. */
export function howToInstall(): { automatic: boolean; text: string } {
  const automatic = hasApt();
  const text = automatic ? 'Bloom unpacks one with apt when it next starts.' : byHand();
  return { automatic, text };
}

/** Finds `nats-server`, or gets it. Otherwise throws, naming the one command to run. */
export async function obtainNatsServer(options: Obtaining): Promise<NatsProgram> {
  const found = await findNatsServer(options);
  if (found) return found;

  const question = `${NEEDED}. Run \`${COMMANDS.brew}\` now?`;
  let why = '';
  try {
    if (hasApt()) {
      options.tell(`Unpacking the nats-server package into ${options.cache}.`);
      await unpackDebianPackage(options.cache);
    } else if (has('brew') && (await options.confirm?.(question))) {
      await execa('brew', ['install', 'nats-server'], { stdio: ['inherit', 2, 2] });
    }
  } catch (error) {
    why = `, and could not get it:\n${(error as Error).message}\n`;
  }

  const obtained = await findNatsServer(options);
  if (obtained) return obtained;
  throw new Error(`${NEEDED}${why || '. '}${byHand()}`);
}
