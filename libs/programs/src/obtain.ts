import { execa } from 'execa';
import which from 'which';
import { unpackDebianPackage } from './debian.ts';
import { findProgram, type FoundProgram, type Needed, type Search } from './find.ts';

export interface Obtaining {
  tell: (text: string) => void;
  /** Asked before anything is installed outside the cache. Without it, nothing is. */
  confirm?: (question: string) => Promise<boolean>;
}

const has = (program: string) => which.sync(program, { nothrow: true }) !== null;

/** Whether Bloom can get programs on this machine, with no root and no question. */
export const canUnpack = () => process.platform === 'linux' && has('apt-get');

/** How a person installs it on this machine. */
export function byHand({ commands, otherwise }: Needed): string {
  const [, command] = Object.entries(commands).find(([manager]) => has(manager)) ?? [];
  return command ? `Install it with: ${command}` : otherwise;
}

/** Finds the program, or gets it. Otherwise throws, naming the one command to run. */
export async function obtainProgram(
  needed: Needed,
  options: Search & Obtaining,
): Promise<FoundProgram> {
  const found = await findProgram(needed, options);
  if (found) return found;

  const { name, oldest } = needed;
  const need = `Bloom needs ${name} ${oldest} or later`;
  const question = `${need}. Run \`brew install ${name}\` now?`;
  let why = '';
  try {
    if (canUnpack()) {
      options.tell(`Unpacking the ${name} package into ${options.cache}.`);
      await unpackDebianPackage(needed, options.cache);
    } else if (has('brew') && (await options.confirm?.(question))) {
      await execa('brew', ['install', name], { stdio: ['inherit', 2, 2] });
    }
  } catch (error) {
    why = `, and could not get it:\n${(error as Error).message}\n`;
  }

  const obtained = await findProgram(needed, options);
  if (obtained) return obtained;
  throw new Error(`${need}${why || '. '}${byHand(needed)}`);
}
