import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { followLog, logEnd } from '@bloom/event-log';
import { homeLayout } from '@bloom/settings';
import { processTable } from '../../libs/sandbox/src/processes/table.ts';

/** What is on `main`: the commits of its first-parent line, and each task's lines. */
export function readMain(repo) {
  const format = '--format=%H %(trailers:key=Bloom-Task,valueonly,separator=%x20)';
  const merges = repo
    .git('log', '--first-parent', format, 'main')
    .split('\n')
    .map((line) => line.trim().split(' '))
    .flatMap(([commit, ...tasks]) => tasks.map((task) => ({ commit, task })));
  const files = repo.git('ls-tree', '-r', '--name-only', 'main', 'work').split('\n');
  const lines = Object.fromEntries(
    files
      .filter(Boolean)
      .map((file) => [
        /work\/(.*)\.txt/.exec(file)[1],
        repo.git('show', `main:${file}`).split('\n'),
      ]),
  );
  return { merges, lines };
}

/** As `readMain`, and what lies changed in the owner's checkout. */
export const readGit = (repo) => ({
  ...readMain(repo),
  uncommitted: repo.git('status', '--porcelain'),
});

export function readJournal(file: string) {
  const lines = readFileSync(file, 'utf8').split('\n').filter(Boolean);
  return lines
    .map((text) => text.split(' '))
    .map(([task, run, did, line]) => ({ task, run, did, line }));
}

/** What agents have written in every workspace, committed or not: each file's text, by its path. */
export function readWorkspaces(home: string) {
  const { workspaces } = homeLayout(home);
  const paths = existsSync(workspaces) ? readdirSync(workspaces, { recursive: true }) : [];
  // Not those in a folder that is being made or removed, whose name begins with a dot.
  const written = paths.filter((path) => /^[^.][^/]*\/work\/\w+\.txt$/.test(path));
  return Object.fromEntries(
    written.map((path) => [path, readFileSync(join(workspaces, path), 'utf8')]),
  );
}

/** The whole log as it is stored now. */
export async function readLog(log, signal: AbortSignal) {
  const commits = [];
  const until = (await logEnd(log)).position;
  for await (const commit of followLog(log, { after: 0, until, signal })) commits.push(commit);
  signal.throwIfAborted();
  return commits;
}

/** The living processes, but for this one and its parent, that have `text` in their command line or their environment. */
export async function processesNaming(text: string) {
  const all = await processTable.all({ withEnvironments: true });
  const others = all.filter(({ pid }) => pid !== process.pid && pid !== process.ppid);
  const commands = await processTable.commandsOf(others.map(({ pid }) => pid));
  return others.flatMap((entry, at) => {
    const command = commands[at] ?? '';
    const isNamed = (command + processTable.environmentOf(entry)).includes(text);
    return isNamed ? [{ pid: entry.pid, command }] : [];
  });
}
