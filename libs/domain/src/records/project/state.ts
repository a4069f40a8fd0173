import {
  type Checks,
  type Code,
  type Filed,
  type GitHubBinding,
  type OwnersDocument,
  type ProjectSettings,
  type Repo,
  type RepoLocation,
  type RepoSource,
  type Role,
  slug,
} from '@bloom/contracts';
import type { Jobs } from '../../kernel/jobs.ts';
import { evolveBy, update } from '../../kernel/recorder.ts';

/** Work that gathers on a branch of its own, to land as one change. */
export interface Feature {
  branch: string;
  beganAt: string;
  /** The branch's last known commit. Unset until something has landed there. */
  head?: string;
  /** What the branch may lack: its target's name, or a commit that someone pushed to its pull request. */
  lacks: string[];
  hasTasks?: boolean;
  /** Acceptance has run checks on it, so only the tree that they ran on may land. */
  isChecked?: boolean;
  /** The task that takes it to its target. */
  delivery?: string;
}

export interface ProjectRepo {
  source: RepoSource;
  /** Unset until git-worker has opened it. */
  location?: RepoLocation;
  /** The approved plan's commands, for want of the owner's own. */
  adopted?: { setup?: string; verify?: string };
  github?: GitHubBinding;
  /** Opened for every project on it, and still to be saved there. */
  unsavedHosts?: string[];
  feature?: Feature;
  /** How many branches its features have had. */
  features?: number;
}

/** Each subject extends the state of the one below it with its own part. */
export interface ProjectFacts {
  id: string;
  /** Null until the project has started. */
  createdAt: string | null;
  name: string;
  owner: string;
  members: { account: string; role: Role }[];
  folder?: string;
  planFile?: string;
  guidance: string;
  document?: OwnersDocument;
  settings: ProjectSettings;
  /** What its files said, where that differs from `settings` and its repos. */
  filed?: Filed;
  paused: boolean;
  archived: boolean;
  hidden: boolean;
  repos: ProjectRepo[];
  /** The owner said no to these, and is not asked again. */
  declinedHosts?: string[];
  jobs: Jobs;
}

export const evolveProject = evolveBy<ProjectFacts, ProjectFacts>({
  ProjectStarted: ({ repos, idea, ...about }, _, { time }) => ({
    ...about,
    createdAt: time,
    repos: repos.map((source) => ({ source })),
  }),
  ProjectConfigured({ settings, guidance, filed, repos }, _, { before }) {
    return { settings, guidance, filed, repos: withSources(before.repos, repos) };
  },
  ProjectPaused: () => ({ paused: true, archived: false }),
  ProjectArchived: () => ({ paused: true, archived: true }),
  ProjectResumed: () => ({ paused: false, archived: false }),
  HiddenSet: ({ hidden }) => ({ hidden }),
  MemberSet({ account, role }, { members }) {
    const others = members.filter((member) => member.account !== account);
    return { members: role ? [...others, { account, role }] : others };
  },
  GitHubConnected: ({ repo, binding }, state) => update(findRepo(state, repo), { github: binding }),
  RepoOpened: ({ repo, location }, state) => update(findRepo(state, repo), { location }),
  ChecksAdopted: ({ repo, ...adopted }, state) => update(findRepo(state, repo), { adopted }),
});

/** A repo that is no longer listed stays, since tasks that have run still name it. */
function withSources(repos: ProjectRepo[], sources: RepoSource[]): ProjectRepo[] {
  const byName = new Map(repos.map((repo) => [repo.source.name, repo]));
  for (const source of sources) {
    const old = byName.get(source.name);
    const kept = old && isSamePlace(old.source, source) && old;
    byName.set(source.name, { ...kept, source });
  }
  return [...byName.values()];
}

export const isSamePlace = (a: RepoSource, b: RepoSource) =>
  (a.path ?? a.url) === (b.path ?? b.url);

export const findRepo = (state: ProjectFacts, name: string | undefined) =>
  state.repos.find(({ source }) => source.name === name);

export const isReviewed = ({ settings }: ProjectFacts) =>
  settings.review !== 'none' && settings.model !== null;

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

export function withHosts(repo: Repo, hosts: string[] | undefined): Repo {
  if (!hosts) return repo;
  const network = [...new Set([...(repo.grants?.network ?? []), ...hosts])];
  return { ...repo, grants: { env: [], read: [], write: [], ...repo.grants, network } };
}

/** The repo that the Product Owner plans for. */
export const mainRepo = (state: ProjectFacts) => repoOf(state, state.repos[0]?.source.name);

export const mainTarget = (repo: Repo) => repo.into ?? repo.defaultBranch;

export const featureOf = (state: ProjectFacts, repo: string | undefined) =>
  findRepo(state, repo)?.feature;

/** Where the project's work is: its feature's branch until that has landed, or else the main target. */
export const workBranch = (state: ProjectFacts, repo: Repo) =>
  featureOf(state, repo.name)?.branch ?? mainTarget(repo);

/** Where that branch starts if it does not exist. */
export const workOrigin = (state: ProjectFacts, repo: Repo) =>
  featureOf(state, repo.name) ? mainTarget(repo) : repo.defaultBranch;

/** For a model that is to read the repo with the project's work in it. */
export const codeOf = (state: ProjectFacts, repo: Repo | undefined): Code[] =>
  repo
    ? [
        {
          repo,
          branch: featureOf(state, repo.name)?.head ? workBranch(state, repo) : mainTarget(repo),
        },
      ]
    : [];

/** How the names of the branches that Bloom makes for a project begin. */
export const branchPrefix = ({ id, name }: ProjectFacts) => `bloom/${slug(name, 20)}-${id}`;

/** Where a person finds what has landed. */
export const addressOf = (repo: Repo) => repo.github?.url ?? repo.shared?.url ?? repo.path;

/** Its work is delivered by pull requests, on a site that also has its issues. */
export const hasForge = ({ delivery }: Repo) => delivery !== 'git';

/**
 * For a branch that Bloom moves itself, though the repo has a forge. One of Bloom's own still starts
 * from the forge's branches, since the local ones may hold commits that were never pushed.
 */
export function withoutForge(state: ProjectFacts, repo: Repo, branch: string): Repo {
  const github = branch.startsWith(branchPrefix(state)) ? repo.github : undefined;
  return { ...repo, delivery: 'git', github };
}

export interface Branch {
  repo: string;
  branch: string;
}

export const isBranch = (a: Branch) => (b: Branch) => a.repo === b.repo && a.branch === b.branch;

/** The branch that the Product Owner plans for. */
export function mainBase(state: ProjectFacts): Branch | undefined {
  const repo = mainRepo(state);
  return repo && { repo: repo.name, branch: workBranch(state, repo) };
}

export function checksOf({ settings }: ProjectFacts, { setup, verify }: Repo): Checks | null {
  if (!verify) return null;
  const { verifyRetries: retries, verifyTimeoutMinutes: timeoutMinutes } = settings;
  return { setup, verify, retries, timeoutMinutes };
}

export const openRepos = (state: ProjectFacts) =>
  state.repos.flatMap(({ source }) => repoOf(state, source.name) ?? []);
