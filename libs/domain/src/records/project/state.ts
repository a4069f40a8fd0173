import type {
  Event,
  Filed,
  GitHubBinding,
  OwnersDocument,
  ProjectSettings,
  RepoLocation,
  RepoSource,
  Role,
} from '@bloom/contracts';
import type { Jobs } from '../../kernel/jobs.ts';

export interface ProjectRepo {
  source: RepoSource;
  /** Unset until git-worker has opened it. */
  location?: RepoLocation;
  /** The approved plan's commands, for want of the owner's own. */
  adopted?: { setup?: string; verify?: string };
  github?: GitHubBinding;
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
  jobs: Jobs;
}

export function evolveProject(
  state: ProjectFacts,
  event: Event,
  before: ProjectFacts,
  time: string,
) {
  switch (event.type) {
    case 'ProjectStarted': {
      const { repos, idea, ...about } = event.data;
      Object.assign(state, about, { createdAt: time, repos: repos.map((source) => ({ source })) });
      return;
    }
    case 'ProjectConfigured':
      state.settings = event.data.settings;
      state.guidance = event.data.guidance;
      state.filed = event.data.filed;
      state.repos = withSources(before.repos, event.data.repos);
      return;
    case 'ProjectPaused':
    case 'ProjectArchived':
    case 'ProjectResumed':
      state.paused = event.type !== 'ProjectResumed';
      state.archived = event.type === 'ProjectArchived';
      return;
    case 'HiddenSet':
      state.hidden = event.data.hidden;
      return;
    case 'MemberSet': {
      const { account, role } = event.data;
      state.members = before.members.filter((member) => member.account !== account);
      if (role) state.members.push({ account, role });
      return;
    }
    case 'GitHubConnected':
      Object.assign(findRepo(state, event.data.repo) ?? {}, { github: event.data.binding });
      return;
    case 'RepoOpened':
    case 'ChecksAdopted': {
      const { repo: name, ...found } = event.data;
      const repo = findRepo(state, name);
      if (repo) Object.assign(repo, 'location' in found ? found : { adopted: found });
      return;
    }
    default:
  }
}

/** A repo that is no longer listed stays, since tasks that have run still name it. */
function withSources(repos: ProjectRepo[], sources: RepoSource[]): ProjectRepo[] {
  const byName = new Map(repos.map((repo) => [repo.source.name, repo]));
  for (const source of sources) {
    const old = byName.get(source.name);
    byName.set(
      source.name,
      old && isSamePlace(old.source, source) ? { ...old, source } : { source },
    );
  }
  return [...byName.values()];
}

export const isSamePlace = (a: RepoSource, b: RepoSource) =>
  (a.path ?? a.url) === (b.path ?? b.url);

export const findRepo = (state: ProjectFacts, name: string | undefined) =>
  state.repos.find(({ source }) => source.name === name);

export const isReviewed = ({ settings }: ProjectFacts) =>
  settings.review !== 'none' && settings.model !== null;
