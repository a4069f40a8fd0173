import { basename } from 'node:path';
import which from 'which';
import { boundsFrom, threadLimit, tmpBytes } from './bounds/bounds.ts';
import { gaugeArguments } from './bounds/tmp.ts';
import type { Command, Confined, Confinement } from './command.ts';
import { pick, pickLike } from './environment.ts';
import { seatbeltCommand } from './seatbelt/command.ts';
import { bubblewrapArguments } from './view/mounts.ts';

/** macOS confines with `sandbox-exec`, whose policies are called Seatbelt profiles. */
export const isSeatbelt = (confiner: string) => basename(confiner) === 'sandbox-exec';

/** These tell the system's loader where to find code, for the confiner as for any program. */
const LOADER_VARIABLE = /^((DY)?LD_\w+|GCONV_PATH)$/;

/** The command that runs a program with only what it is allowed. */
export function confine(confiner: string, { argv, env: all }: Command, how: Confinement): Confined {
  // The environment passes through the confiner's own, since anyone can read a command line. The
  // loader's variables cannot: the confiner would load a workspace's library, outside the sandbox.
  const late = pickLike(all, [LOADER_VARIABLE]);
  const env = pick(
    all,
    Object.keys(all).filter((name) => !(name in late)),
  );
  if (isSeatbelt(confiner)) return seatbeltCommand(confiner, { argv, env }, late, how);

  const { view, cwd, reach, bounds = boundsFrom(), gaugeAt } = how;
  const settings = Object.entries(late).flatMap((pair) => ['--setenv', ...pair]);
  const own = reach.kind === 'own' ? reach : undefined;
  // Found on Bloom's own PATH: a program's leads into its workspace.
  const prlimit = which.sync('prlimit');
  const shown = { ...view, read: [...view.read, prlimit], replaced: own?.files };
  return {
    argv: [
      ...(own?.enter ?? []),
      ...[confiner, ...settings, ...(own || reach.kind === 'all' ? [] : ['--unshare-net'])],
      ...(gaugeAt === undefined ? [] : gaugeArguments(gaugeAt)),
      ...bubblewrapArguments(shown, cwd, tmpBytes(bounds)),
      // Inside, where the sandbox's threads are counted apart from the owner's.
      ...[prlimit, `--nproc=${threadLimit(bounds, confiner)}`, '--'],
      ...argv,
    ],
    env,
    temporary: view.tmp ? [view.tmp] : [],
  };
}
