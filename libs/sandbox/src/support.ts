import { execa } from 'execa';
import which from 'which';
import { findBubblewrap, noBubblewrap, type Where } from './bubblewrap/program.ts';
import { remedyFor, thisMachine } from './bubblewrap/remedies.ts';
import { confine } from './confine.ts';
import { openNamespace, reasonOf } from './network/namespace.ts';
import { SANDBOX_EXEC, seatbeltProblem } from './seatbelt/trial.ts';
import { SYSTEM_FOLDERS } from './view/system.ts';

export type SandboxSupport =
  | { available: true; /** As in `SandboxOptions`. */ confiner: string; problem: null }
  | { available: false; confiner: null; /** Why not, with the remedy. */ problem: string };

const lacking = (problem: string): SandboxSupport => ({
  available: false,
  confiner: null,
  problem,
});

/** One enters a workspace's network, and the other sets its limits. */
const FROM_UTIL_LINUX = ['nsenter', 'prlimit'];

/** Tries a sandbox for real, since many systems have bubblewrap and forbid what it needs. */
export async function sandboxSupport(
  where: Where = {},
  platform = process.platform,
): Promise<SandboxSupport> {
  if (platform === 'darwin') {
    const problem = await seatbeltProblem();
    return problem ? lacking(problem) : { available: true, confiner: SANDBOX_EXEC, problem: null };
  }
  if (platform !== 'linux') return lacking("Bloom's sandbox needs Linux or macOS.");
  const confiner = (await findBubblewrap(where))?.path;
  if (!confiner) return lacking(noBubblewrap());
  const missing = FROM_UTIL_LINUX.filter(
    (name) => !which.sync(name, { path: where.path, nothrow: true }),
  );
  if (missing.length > 0) {
    return lacking(
      `Bloom's PATH lacks ${missing.join(' and ')}. Install util-linux, as with \`sudo apt install util-linux\`.`,
    );
  }
  try {
    await tryBubblewrap(confiner);
    return { available: true, confiner, problem: null };
  } catch (error) {
    return lacking(
      `bubblewrap cannot make a sandbox here (${reasonOf((error as Error).message)}). ${remedyFor(confiner, thisMachine())}`,
    );
  }
}

/** Does all that a workspace needs: a network of its own, a low port in it, and a program confined there. */
async function tryBubblewrap(bubblewrap: string): Promise<void> {
  const network = await openNamespace(bubblewrap);
  try {
    // Ubuntu's own profile for bubblewrap allows the network, and not this.
    (await network.open('listen', '127.0.0.1', 443)).close();
    const view = { read: SYSTEM_FOLDERS, write: [], hidden: [] };
    const reach = { kind: 'own' as const, enter: network.enter, files: {} };
    const shell = { argv: ['/bin/sh', '-c', ':'], env: {} };
    const [file = '', ...args] = confine(bubblewrap, shell, { view, cwd: '/', reach }).argv;
    const trial = await execa(file, args, { reject: false, timeout: 30_000 });
    if (trial.failed) throw new Error(trial.stderr || 'it gave no reason');
  } finally {
    network.close();
  }
}
