import { existsSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@bloom/settings';
import { describeExit, watch } from '../child.ts';
import type { Launch, Turn } from '../engineer.ts';
import { realLocation } from '../permissions/paths.ts';
import { openedPaths } from '../permissions/policy.ts';
import { startCommands } from './commands.ts';
import { type Conventions, installConventions } from './conventions/install.ts';
import type { Means } from './paying.ts';

/** How Claude Code, which can pay, is kept apart from the commands that it runs, which cannot. */
export interface Separation {
  launch: Omit<Launch, 'argv' | 'env'>;
  variables: NodeJS.ProcessEnv;
  /** What Claude Code can see, and its file tools must not. */
  unreadable: string[];
  /** Its own files, which its file tools may read. */
  unwritable: string[];
  commandsGone: Promise<string>;
  conventions: Conventions;
}

/**
 * Claude Code follows links in its own folders, and takes variables and programs from them. So its
 * commands can write none of those, and it has a HOME and a config folder that are new for each turn.
 */
export async function separate(
  turn: Turn,
  binary: string,
  means: Means,
  env: Environment,
): Promise<Separation> {
  const made = (path: string) => (mkdirSync(path, { recursive: true, mode: 0o700 }), path);
  const inScratch = (name: string) => made(join(turn.folders.scratch, name));
  const [home, config, tmp] = [inScratch('home'), inScratch('config'), inScratch('tmp')];
  // A command notes its last folder in the one, and Claude Code keeps the command's output in the other.
  const notes = inScratch('notes');
  const outputs = inScratch(`notes/claude-${process.getuid?.() ?? 0}`);
  const sockets = inScratch('notes/cc-socks');
  // It unpacks libraries there, and loads them.
  const ownTmp = inScratch('own-tmp');

  const sessions = await sessionsOf(turn);
  const projects = join(config, 'projects');
  symlinkSync(sessions, projects);
  if (means.globalConfig) symlinkSync(means.globalConfig, join(config, '.claude.json'));
  // With files in these folders' places, it copies no sign-in, and shares no script with its commands.
  for (const name of ['backups', 'shell-snapshots']) writeFileSync(join(config, name), '');

  const { read = [], write = [], hidden, keychain } = means;
  await turn.network.allow(means.hosts ?? []);
  const conventions = await installConventions(turn, { config, env, signIn: [...read, ...write] });
  const { forBoth, forCommands } = conventions;
  const commandsView = {
    // Long output is kept with the session.
    read: [projects, ...forBoth, ...forCommands.read],
    write: [notes, ...forCommands.write],
    ...{ readOnly: [outputs], hidden: [...read, ...write, sockets], tmp },
  };
  const commands = await startCommands(turn, binary, commandsView, conventions.variablesScript);

  const secret = [...read, ...write, join(config, '.claude.json')];
  const own = [config, sessions, notes, ownTmp];
  const withReal = (paths: string[]) => [...new Set([...paths, ...paths.map(realLocation)])];
  return {
    launch: {
      ...{ ownHome: home, keychain, grants: { read, write } },
      view: {
        ...{ hidden, tmp, read: [...commands.read, ...forBoth], readOnly: conventions.loaded },
        write: [...commands.write, ...openedPaths(turn), ...own],
      },
    },
    variables: {
      ...means.variables,
      ...commands.variables,
      CLAUDE_CONFIG_DIR: config,
      CLAUDE_CODE_TMPDIR: notes,
      // On macOS the sandbox sets the first, to the folder that it shares.
      ...{ TMPDIR: ownTmp, BUN_TMPDIR: ownTmp },
    },
    unreadable: withReal(secret),
    unwritable: withReal(own),
    commandsGone: commands.gone,
    conventions,
  };
}

const COPY_FILES = 'cp -R "$1/." "$2" && find "$2" ! -type f ! -type d -delete';

/** The folder of the workspace's sessions. Release 1 kept them in the agent's HOME. */
async function sessionsOf(turn: Turn): Promise<string> {
  const sessions = join(turn.folders.kept, 'claude-code-sessions');
  if (existsSync(sessions)) return sessions;
  const [old, draft] = [join(turn.home, '.claude/projects'), `${sessions}.new`];
  mkdirSync(draft, { recursive: true, mode: 0o700 });
  // One that lies behind a link is the owner's, or wherever the agent likes.
  if (existsSync(old) && realLocation(old) === join(realLocation(turn.home), '.claude/projects')) {
    const argv = ['/bin/sh', '-c', COPY_FILES, 'sh', old, draft];
    const child = turn.launch({ argv, ownHome: draft, view: { write: [draft] } });
    const exit = await watch(turn, child, [child.stdout, child.stderr]);
    if (!exit.succeeded) throw new Error(describeExit("Copying Claude Code's sessions", exit));
  }
  renameSync(draft, sessions);
  return sessions;
}
