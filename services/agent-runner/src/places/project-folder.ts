import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { JobFailure, type Repo } from '@bloom/contracts';
import { type Checkout, checkoutOf, ownRepo } from '@bloom/plan-file';
import { isWithin } from '@bloom/sandbox';
import { type Environment, loadConfig, rootLayout, SettingsError } from '@bloom/settings';

// What agents may do with a project's folder, which may be part of the owner's checkout.

const DOCUMENTS = ['PRD.md', 'plan.md', 'CLAUDE.md', 'tasks.yaml', 'designs', 'research'];

function configAt(folder: string, env: Environment) {
  try {
    return loadConfig({ cwd: folder, env, systemTimezone: false });
  } catch (error) {
    if (!(error instanceof SettingsError)) throw error;
    throw new JobFailure({ kind: 'setup', message: error.message }, { cause: error });
  }
}

/** A config that is saved with a mistake must stop no task, so it only shows agents less. */
async function holdsOnlyPlans(checkout: Checkout, folder: string, env: Environment) {
  try {
    return !(await ownRepo(checkout, configAt(folder, env)));
  } catch (error) {
    if (error instanceof JobFailure) return false;
    throw error;
  }
}

/** What an agent in a workspace of `repo` may read. Of a folder among code, that is the plan alone. */
export async function readableParts(folder: string, repo: Repo, env: Environment) {
  const checkout = await checkoutOf(folder);
  if (!checkout) return [folder];
  if (checkout.repo !== repo.path && (await holdsOnlyPlans(checkout, folder, env))) return [folder];
  // Agents' work is merged into the checkout, so a link there leads wherever an agent likes.
  return DOCUMENTS.map((name) => join(folder, name)).filter(
    (path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === false,
  );
}

/** Refuses a task with no repo in a repo's checkout. In a root, gives the repos that it must not write. */
export async function guardFolder(folder: string, env: Environment): Promise<string[]> {
  const checkout = await checkoutOf(folder);
  const config = configAt(folder, env);
  const repo = checkout && (await ownRepo(checkout, config));
  if (repo) {
    const message = `${folder} is under git, so its tasks belong in workspaces of the repo ${repo.name}. \`bloom run\` in that folder moves them there.`;
    throw new JobFailure({ kind: 'setup', message });
  }
  const clones = config.root === null ? [] : [rootLayout(config.root).repos];
  return [...clones, ...config.repos.map(({ path }) => path)].filter((path) =>
    isWithin(path, folder),
  );
}
