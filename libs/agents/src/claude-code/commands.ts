import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { shellWord } from '@bloom/sandbox';
import { COMMAND_SCRIPTS as scripts } from '../assets.ts';
import { describeExit, watch } from '../child.ts';
import type { Launch, Turn } from '../engineer.ts';
import { openedPaths } from '../permissions/policy.ts';

/** Each of the two sandboxes has a program of this name on its PATH. */
const PREFIX = 'bloom-command';

/** Node's options are for the repo's programs, and would be loaded into Bloom's. */
const WITHOUT_OPTIONS = 'export BLOOM_NODE_OPTIONS="$NODE_OPTIONS"; unset NODE_OPTIONS; exec "$@"';

const writeScript = (path: string, argv: string[]) =>
  writeFileSync(path, `#!/bin/sh\nexec ${argv.map(shellWord).join(' ')} "$@"\n`, { mode: 0o700 });

/**
 * Starts the sandbox in which Claude Code's commands run, beside its own and not within it: macOS
 * cannot nest sandboxes, nor can every Linux. Gives what Claude Code needs to send them there.
 * Each command first reads `variablesScript`.
 */
export async function startCommands(
  turn: Turn,
  binary: string,
  view: NonNullable<Launch['view']>,
  variablesScript: string,
) {
  const [programs, extras, meeting] = ['programs', 'extras', 'socket'].map((name) => {
    mkdirSync(join(turn.folders.scratch, name));
    return join(turn.folders.scratch, name);
  }) as [string, string, string];
  // Claude Code offers its own ripgrep where the machine has none, and is one under that name.
  symlinkSync(binary, join(extras, 'rg'));

  const shell = basename(turn.variables.SHELL ?? '') === 'zsh' ? 'zsh' : 'bash';
  // Its own calls of git count too, as the workspace's config can have git run anything.
  const standIns = { [shell]: [shell], git: ['git'], [PREFIX]: [shell, '-c'] };
  for (const [name, words] of Object.entries(standIns)) {
    writeScript(join(programs, name), [
      process.execPath,
      join(scripts, 'run.mjs'),
      meeting,
      ...words,
    ]);
  }
  // What comes through the shell has the prefix too, and is already where it belongs.
  const first = shellWord(`. ${shellWord(variablesScript)}; `);
  writeFileSync(join(extras, PREFIX), `#!/bin/sh\nexec ${shell} -c ${first}"$1"\n`, {
    mode: 0o700,
  });

  const node = [process.execPath, join(scripts, 'serve.mjs'), meeting, extras];
  const child = turn.launch({
    argv: ['/bin/sh', '-c', WITHOUT_OPTIONS, 'sh', ...node],
    grants: { write: openedPaths(turn) },
    view: {
      ...view,
      read: [...(view.read ?? []), extras, binary, scripts],
      write: [...(view.write ?? []), meeting],
    },
  });
  const gone = watch(turn, child, [child.stderr]).then((exit) =>
    describeExit("The sandbox of Claude Code's commands", exit),
  );
  const failure = await Promise.race([once(child.stdout, 'data').then(() => null), gone]);
  if (failure) throw new Error(failure);

  return {
    /** Says how that sandbox ended, as it does when a command kills all that it can. */
    gone,
    read: [programs, scripts, process.execPath],
    write: [meeting],
    variables: {
      PATH: programs,
      CLAUDE_CODE_SHELL: join(programs, shell),
      // Hooks and MCP servers are started through this, and not through the shell.
      CLAUDE_CODE_SHELL_PREFIX: PREFIX,
      // Left alone it answers a plain `cat` itself, and starts a shell before it has a command.
      CLAUDE_CODE_DISABLE_IN_PROCESS_SHELL_READS: '1',
      CLAUDE_CODE_DISABLE_SHELL_HEAD_START: '1',
    },
  };
}
