import { basename } from 'node:path';
import which from 'which';
import { type Bounds, boundsFrom, threadLimit, tmpBytes } from './bounds/bounds.ts';
import { gaugeArguments } from './bounds/tmp.ts';
import { pick, type Variables } from './environment.ts';
import { bubblewrapArguments, type View } from './view/mounts.ts';

/** What a confined program has of a network. */
export type Reach =
  | { kind: 'none' }
  | { kind: 'all' }
  /** Linux: a network of its own, which `enter` starts a program in, with these files in /etc. */
  | { kind: 'own'; enter: string[]; files: Record<string, string> }
  /** macOS: the machine's loopback alone, less these ports. */
  | { kind: 'loopback'; closedPorts: number[] };

export interface Command {
  argv: readonly string[];
  env: Variables;
}

export interface Confinement {
  view: View;
  cwd: string;
  reach: Reach;
  bounds?: Bounds;
  /** Under bubblewrap: the first of two pipes, by which the program waits for `gaugeMounts`. */
  gaugeAt?: number;
  /** On macOS: it may use the owner's keychain. */
  keychain?: boolean;
}

/** macOS confines with `sandbox-exec`, whose policies are called Seatbelt profiles. */
export const isSeatbelt = (confiner: string) => basename(confiner) === 'sandbox-exec';

/** These tell the system's loader where to find code, for bubblewrap as for any program. */
const LOADER_VARIABLE = /^(LD_\w+|GCONV_PATH)$/;

/** The command that runs a program with only what it is allowed. */
export function confine(confiner: string, { argv, env }: Command, how: Confinement): Command {
  const { view, cwd, reach, bounds = boundsFrom(), gaugeAt } = how;
  // The environment passes through bubblewrap's own, since anyone can read a command line. The
  // loader's variables cannot: bubblewrap would load a workspace's library, outside the sandbox.
  const names = Object.keys(env);
  const late = names.filter((name) => LOADER_VARIABLE.test(name));
  const settings = Object.entries(pick(env, late)).flatMap((pair) => ['--setenv', ...pair]);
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
    env: pick(
      env,
      names.filter((name) => !late.includes(name)),
    ),
  };
}
