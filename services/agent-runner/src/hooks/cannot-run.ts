// Tells a hook that could not do its checks from one that did them and refused.
import { JobFailure, type Repo, type StagedHook } from '@bloom/contracts';
import { code, type Excerpt } from '@bloom/domain';
import { diagnose, type Surroundings } from '../checks/diagnosis.ts';

const NOT_FOUND_STATUS = 127;

/** In the words of git, curl and npm, since the tests that a hook runs print such errors too. */
const NO_NETWORK =
  /^\s*fatal: unable to access '.*(Could not resolve|Failed to connect|Couldn't connect|timed out)|^\s*ssh: Could not resolve hostname|^curl: \((5|6|7|28)\)|^\W*npm (error|ERR!) code (ENOTFOUND|EAI_AGAIN|ECONNREFUSED)$/m;
export const NO_TERMINAL =
  /\/dev\/tty\b.*(No such device|Device not configured|ENXIO)|ENXIO.*\/dev\/tty\b/;
/** How shells, npx and lint-staged say it. */
const NO_PROGRAM = [
  /^\W*(\S*sh|\S+: (line )?\d+|\S*env): .*(: not found|command not found)\s*$/m,
  /^\S*env: .*No such file or directory/m,
  /^(Executable )?`\S+` not found/m,
  /could not determine executable to run|npx canceled due to missing packages/,
  /^\W*npm (error|ERR!) code (ENOTCACHED|E40[137])$/m,
  /failed (to spawn|without output \(ENOENT\))|spawn \S+ ENOENT|\[ENOENT\]/,
  /No module named '?pre_commit/,
];
const PRE_COMMIT_CRASHED = /^An unexpected error has occurred: /m;

/** Why a hook that failed could not do its checks, and what mends that. Undefined if it did them. */
export function obstacleIn(
  { status, output, excerpt }: { status: number | null; output: string; excerpt: Excerpt },
  around: Omit<Surroundings, 'step' | 'checks'>,
): string | undefined {
  if (NO_NETWORK.test(output)) {
    const closed = around.sandbox.connection?.refusals.map(code) ?? [];
    if (closed.length > 0)
      return `Bloom's sandbox kept it from ${closed.join(', ')}. Add what it needs to \`grants.network\`.`;
    return 'It could not reach a server that it needs. Check the network, and any proxy.';
  }
  if (NO_TERMINAL.test(output)) return 'It opens `/dev/tty`, and has no terminal here.';

  const { kind, text, remedy } = diagnose(
    { command: '', excerpt, timedOut: false },
    { ...around, step: 'verify', checks: around.repo },
  );
  if (kind === 'hidden_path') {
    const grants = (['read', 'write'] as const).flatMap((access) =>
      (remedy?.grants?.[access] ?? []).map((path) => `Add ${code(path)} to \`grants.${access}\`.`),
    );
    return [text, ...grants].join(' ');
  }
  if (status === NOT_FOUND_STATUS || NO_PROGRAM.some((shape) => shape.test(output))) {
    if (kind === 'uncommitted_file' || kind === 'registry') return text;
    return (
      "A program that it needs is missing. It runs in a clean checkout, after the repo's `setup`. " +
      'Have `setup` install the program, or install it on this machine.'
    );
  }
  if (!PRE_COMMIT_CRASHED.test(output)) return;
  return kind === 'registry' ? text : 'pre-commit failed before it had checked anything.';
}

/** For the owner. `part` follows "Bloom could not". */
export const cannotRun = (
  repo: Repo,
  part: string,
  hook: StagedHook | undefined,
  why: string,
  output: string,
) =>
  new JobFailure({
    kind: 'setup',
    part: hook ? `${part} (${code(hook.source)})` : part,
    message: [
      `${why} To go on without hooks, run \`git config bloom.hooks false\` in ${repo.path}.`,
      'The work is finished: a retry with no advice only hands it in again, and runs no agent.',
      output,
    ].join('\n'),
  });
