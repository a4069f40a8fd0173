import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { token } from '@bloom/contracts';
import { type Config, type ConfiguredRepo, nearest, resolvePath } from '@bloom/settings';
import { type Outlined, textOf } from './outline.ts';
import { quoted, type Report } from './report.ts';

/** What a plan file's names and paths refer to. */
export interface Surroundings {
  /** The plan file's folder. */
  folder: string;
  config: Pick<Config, 'root' | 'repos' | 'settings'>;
  /** The repo of the tasks that name none. Without it they run in `folder`. */
  ownRepo?: ConfiguredRepo;
}

/** How a task that names no repo writes one. */
export const UNNAMED = '';

export interface PlanRepo {
  source: ConfiguredRepo;
  /** Why no task can run in it yet, and what to do. */
  missing?: { message: string; hint: string };
}

const real = (path: string) => (existsSync(path) ? realpathSync(path) : path);

/** `repo clone` keeps `<name>/<name>.git`, and the repo's worktrees beside it. */
const bareIn = (folder: string) => join(folder, `${basename(folder)}.git`);

/** The repo behind each way in which the tasks write one. Warns once of each that is missing. */
export function resolveRepos(tasks: Outlined[], around: Surroundings, report: Report) {
  const repos = new Map<string, PlanRepo>();
  const known = [...around.config.repos];
  const { ownRepo } = around;
  if (ownRepo && !known.includes(ownRepo)) known.push(ownRepo);
  if (ownRepo && tasks.some(({ raw, parent }) => !parent && textOf(raw.repo) === undefined)) {
    repos.set(UNNAMED, { source: ownRepo });
  }
  for (const { raw } of tasks) {
    const written = textOf(raw.repo);
    if (written === undefined || repos.has(written)) continue;

    let source = around.config.repos.find(({ name }) => name === written);
    if (!source) {
      const [first, second] = candidates(written, known, around);
      if (second) {
        const message = `${quoted(written)} is ${first.path} from the root, and ${second.path} from this file.`;
        report.error(raw, ['repo'], message, "Use the repo's name, or a full path.");
      }
      source = first;
      if (!known.includes(source)) known.push(source);
    }
    const missing = existsSync(source.path) ? undefined : whyMissing(written, source, around);
    if (missing) report.warn(raw, ['repo'], missing.message, missing.hint);
    repos.set(written, { source, missing });
  }
  return repos;
}

/** One repo, or two where the path means a different one from the root and from the file. */
function candidates(written: string, known: ConfiguredRepo[], { folder, config }: Surroundings) {
  const path = written.replaceAll('\\', '/');
  const [fromRoot, fromFile] = [config.root ?? folder, folder].map((start) =>
    repoAt(real(resolvePath(start, path)), known),
  ) as [ConfiguredRepo, ConfiguredRepo];
  const isThere = (repo: ConfiguredRepo) => config.repos.includes(repo) || existsSync(repo.path);
  if (fromRoot.path === fromFile.path || !isThere(fromFile)) return [fromRoot] as const;
  return isThere(fromRoot) ? ([fromRoot, fromFile] as const) : ([fromFile] as const);
}

export function repoAt(path: string, known: ConfiguredRepo[]): ConfiguredRepo {
  const location = existsSync(bareIn(path)) ? bareIn(path) : path;
  const listed = known.find((repo) => {
    const [own, home] = [real(repo.path), real(dirname(repo.path))];
    const hasWorktrees = bareIn(dirname(repo.path)) === repo.path;
    return own === location || (hasWorktrees && (path + sep).startsWith(home + sep));
  });
  if (listed) return listed;
  const name = basename(path, '.git').slice(0, 100);
  const isTaken = name === '' || known.some((repo) => repo.name === name);
  return { name: isTaken ? `${name}-${token(location, 6)}` : name, path: location };
}

function whyMissing(written: string, repo: ConfiguredRepo, { config }: Surroundings) {
  if (config.repos.includes(repo)) {
    return repo.url
      ? { message: `The repo "${repo.name}" is not cloned yet.`, hint: 'Run `bloom repo sync`.' }
      : {
          message: `The repo "${repo.name}" is not at ${repo.path}.`,
          hint: 'Correct its path in bloom.config.yaml.',
        };
  }
  const names = config.repos.map(({ name }) => name);
  const meant = nearest(repo.name, names);
  return {
    message: `The repo ${quoted(written)} is not cloned yet: no repo has that name or path.`,
    hint: meant ? `Did you mean "${meant}"?` : 'Add it with `bloom repo clone` or `repo add`.',
  };
}
