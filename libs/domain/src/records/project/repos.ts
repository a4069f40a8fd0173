import type { Checks, Repo } from '@bloom/contracts';
import { findRepo, type ProjectFacts } from './state.ts';

/** The repo as jobs need it, once it is open. */
export function repoOf(state: ProjectFacts, name: string | undefined): Repo | undefined {
  const repo = findRepo(state, name);
  if (!repo?.location) return;
  const { url, path, github, ...settings } = repo.source;
  const { setup = repo.adopted?.setup, verify = repo.adopted?.verify } = settings;
  const connected = repo.github && ({ delivery: 'github', github: repo.github } as const);
  const { shared } = repo.location;
  const reached = shared && repo.github && { shared: { ...shared, github: repo.github.name } };
  return { ...settings, setup, verify, ...repo.location, ...connected, ...reached };
}

/** The repo that the Product Owner plans for. */
export const mainRepo = (state: ProjectFacts) => repoOf(state, state.repos[0]?.source.name);

export const mainTarget = (repo: Repo) => repo.into ?? repo.defaultBranch;

/** Where a person finds what has landed. */
export const addressOf = (repo: Repo) => repo.github?.url ?? repo.shared?.url ?? repo.path;

/** Its work is delivered by pull requests, on a site that also has its issues. */
export const hasForge = ({ delivery }: Repo) => delivery !== 'git';

/** For a branch that Bloom moves itself, though the repo has a forge. */
export const withoutForge = (repo: Repo): Repo => ({ ...repo, delivery: 'git', github: undefined });

export interface Branch {
  repo: string;
  branch: string;
}

export const isBranch = (a: Branch) => (b: Branch) => a.repo === b.repo && a.branch === b.branch;

/** The branch that the Product Owner plans for. */
export function mainBase(state: ProjectFacts): Branch | undefined {
  const repo = mainRepo(state);
  return repo && { repo: repo.name, branch: mainTarget(repo) };
}

export function checksOf({ settings }: ProjectFacts, { setup, verify }: Repo): Checks | null {
  if (!verify) return null;
  const { verifyRetries: retries, verifyTimeoutMinutes: timeoutMinutes } = settings;
  return { setup, verify, retries, timeoutMinutes };
}

export const openRepos = (state: ProjectFacts) =>
  state.repos.flatMap(({ source }) => repoOf(state, source.name) ?? []);
