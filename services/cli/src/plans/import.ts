import { lstatSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { repoLocation, tryGit } from '@bloom/git';
import {
  convertPlan,
  FORMAT_NAMES,
  ImportError,
  isFinished,
  MAX_IMPORT_BYTES,
  parsePlan,
  type Surroundings,
} from '@bloom/plan-file';
import { isError, resolvePath, textOrEmpty } from '@bloom/settings';
import { z } from 'zod';
import { CliError, counted, print, tell, UsageError, warn } from '../terminal/index.ts';
import { shown } from './place.ts';
import { surroundingsOf } from './reading.ts';

const MAX_WARNINGS_SHOWN = 20;

export async function importPlan(named: string, options: { tag?: string; repo?: string }) {
  const file = join(realpathSync('.'), 'tasks.yaml');
  if (lstatSync(file, { throwIfNoEntry: false })) {
    throw new CliError('tasks.yaml exists already. Move it away, or import in another folder.');
  }
  const source = resolvePath('.', named);
  try {
    await importInto(file, source, options);
  } catch (error) {
    if (!(error instanceof ImportError)) throw error;
    throw new UsageError(`${shown(source)} was not imported. ${error.message}`);
  }
}

async function importInto(file: string, source: string, options: { tag?: string; repo?: string }) {
  const sourceText = readSource(source);
  const around = await surroundingsOf(file, { systemTimezone: false });
  const { checkout, ...destination } = await findDestination(source, options.repo, around);
  const { format, tag, text, warnings } = convertPlan(sourceText, {
    ...destination,
    pathInRepo: await pathInRepo(source, checkout),
    tag: options.tag,
    currentTag: currentTagOf(source),
  });
  const { plan, problems } = parsePlan(text, file, around);
  if (!plan) {
    const errors = problems.filter(isError).map(({ message, hint }) => `${message} ${hint ?? ''}`);
    throw new ImportError(['As a tasks.yaml:', ...errors.slice(0, 10)].join('\n  '));
  }
  writeFileSync(file, text, { flag: 'wx' });

  warnings.slice(0, MAX_WARNINGS_SHOWN).forEach(warn);
  if (warnings.length > MAX_WARNINGS_SHOWN) {
    tell(`There are ${counted(warnings.length - MAX_WARNINGS_SHOWN, 'more warning')}.`);
  }
  const tasks = plan.tasks.length;
  const done = plan.tasks.filter(({ status }) => status === 'done').length;
  const repo = plan.repos[0]?.source;
  const { branch = null } = destination;
  const lines = [
    `Wrote tasks.yaml from ${FORMAT_NAMES[format]}'s ${shown(source)}: ${counted(tasks, 'task')}, ${done} done.`,
    `Each task gets a workspace of ${repo?.name}, and is merged into ${branch ?? 'its default branch'}.`,
    ...(repo?.verify
      ? []
      : ['To have each one tested first, list the repo in a bloom.config.yaml, with `verify`.']),
    plan.tasks.every(({ status }) => isFinished(status))
      ? 'Nothing is left to do. Add tasks to the file, then start them with `bloom run`.'
      : 'Commit the work that is done, as agents see only commits. Then read the file, and start it with `bloom run`.',
  ];
  const result = { file, source, format, tag, repo: repo?.name, branch, tasks, done, warnings };
  print(result, lines.join('\n'));
}

function readSource(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    throw new UsageError(
      `${stats?.isDirectory() ? `${path} is a folder` : `There is no file at ${path}`}. Name a file such as .taskmaster/tasks/tasks.json or specs/001-login/tasks.md.`,
    );
  }
  if (stats.size > MAX_IMPORT_BYTES) {
    throw new ImportError(`It is over the limit of ${MAX_IMPORT_BYTES / 2 ** 20} MB. Split it up.`);
  }
  const bytes = readFileSync(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new ImportError('It is not UTF-8 text. Save it as UTF-8.');
  }
}

/** The repo that was named, or else the one that holds the imported file or this folder. */
async function findDestination(source: string, named: string | undefined, around: Surroundings) {
  const { folder, config } = around;
  const listed = config.repos.find(({ name }) => name === named);
  const folders =
    named === undefined ? [dirname(source), folder] : [listed?.path ?? resolvePath(folder, named)];
  for (const checkout of folders) {
    const place = await repoLocation(checkout);
    if (!place) continue;
    // What is ticked off was done on the branch that is checked out, such as Spec Kit's for the feature.
    const { stdout: current } = await tryGit(checkout, ['branch', '--show-current']);
    const hasFiles = !place.bare || checkout !== place.path;
    const branch = hasFiles && current && current !== place.defaultBranch ? current : undefined;
    return { repo: await nameInPlan(place.path, around), branch, checkout };
  }
  throw new UsageError(
    named === undefined
      ? `Neither ${shown(source)} nor this folder is in a git repo. Name the tasks' repo with --repo, or make one with \`git init\`.`
      : `"${named}" is neither a git repo nor the name of one that is cloned. \`bloom repo list\` shows those.`,
  );
}

async function nameInPlan(path: string, { folder, config }: Surroundings): Promise<string> {
  for (const repo of config.repos) {
    if ((await repoLocation(repo.path))?.path === path) return repo.name;
  }
  // Below a root, a relative path may mean one repo from the root and another from the file.
  const isHere = (config.root ?? folder) === folder && !relative(path, folder).startsWith('..');
  return isHere ? relative(folder, path) || '.' : path;
}

/** Where an agent finds the imported file in its workspace, once it is committed. */
async function pathInRepo(source: string, checkout: string) {
  const real = realpathSync(source);
  const [own, chosen] = await Promise.all([dirname(real), checkout].map(repoLocation));
  if (!own || own.path !== chosen?.path) return undefined;
  return join(own.subfolder, basename(real));
}

/** Task Master keeps it in `.taskmaster/state.json`, above `.taskmaster/tasks/`. */
function currentTagOf(source: string): string | undefined {
  try {
    const state: unknown = JSON.parse(textOrEmpty(join(source, '../../state.json')));
    return z.object({ currentTag: z.string() }).parse(state).currentTag;
  } catch {
    // Task Master too falls back on `master` without it.
    return undefined;
  }
}
