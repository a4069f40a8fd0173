import {
  type Event,
  type EventData,
  type Filed,
  type GitHubBinding,
  type OwnersDocument,
  ProjectSettings,
  type Repo,
  type RepoLocation,
  type RepoSource,
  type Role,
} from '@bloom/contracts';
import { evolveRun, type Run } from '@bloom/workflow';
import { produce } from 'immer';
import { evolveJobs, type Jobs, noJobs } from '../kernel/jobs.ts';
import type { Recorder } from '../kernel/recorder.ts';
import { type Base, evolveBases } from './bases/state.ts';
import { type Budget, evolveBudget, noBudget } from './budget/state.ts';
import { type Conversation, evolveConversation } from './conversation/state.ts';
import { type Decisions, evolveDecisions, noDecisions } from './decisions/state.ts';
import { type Delivery, evolveDelivery, noDelivery } from './delivery/state.ts';
import { evolveGitHub, type GitHubState, noGitHub } from './github/state.ts';
import { evolveHeartbeat, type Heartbeat, noHeartbeat } from './heartbeat/state.ts';
import { evolveHistory, type History, noHistory } from './history/state.ts';
import { evolveRan, nothingRan, type Ran } from './labels/state.ts';
import { evolvePlan, noPlan, type PlanState } from './plan/state.ts';
import { evolveProposal, type Proposal } from './proposals/state.ts';
import { evolveQuestions, type Questions } from './questions/state.ts';
import { evolveTasks, noTasks, type Tasks } from './tasks/state.ts';
import { evolveWorkspaces, type Workspaces } from './workspaces/state.ts';

export interface ProjectRepo {
  source: RepoSource;
  /** Unset until git-worker has opened it. */
  location?: RepoLocation;
  /** The approved plan's commands, for want of the owner's own. */
  adopted?: { setup?: string; verify?: string };
  github?: GitHubBinding;
}

/** One aggregate, so that claims on tasks, capacity and budget are decided together. */
export interface ProjectState {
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
  run: Run | null;
  jobs: Jobs;
  conversation: Conversation;
  questions: Questions;
  plan: PlanState;
  tasks: Tasks;
  workspaces: Workspaces;
  bases: Base[];
  delivery: Delivery;
  budget: Budget;
  github: GitHubState;
  proposal: Proposal | null;
  decisions: Decisions;
  heartbeat: Heartbeat;
  history: History;
  ran: Ran;
}

export type ProjectRecorder = Recorder<ProjectState>;

export const initialState = (id: string): ProjectState => ({
  id,
  createdAt: null,
  name: '',
  owner: '',
  members: [],
  guidance: '',
  settings: ProjectSettings.parse({}),
  paused: false,
  archived: false,
  hidden: false,
  repos: [],
  run: null,
  jobs: noJobs(),
  conversation: { recent: [], unheard: [], hearing: 0 },
  questions: { asked: 0, open: [], approver: null },
  plan: noPlan(),
  tasks: noTasks(),
  workspaces: {},
  bases: [],
  delivery: noDelivery(),
  budget: noBudget(),
  github: noGitHub(),
  proposal: null,
  decisions: noDecisions(),
  heartbeat: noHeartbeat(),
  history: noHistory(),
  ran: nothingRan(),
});

export function evolve(before: ProjectState, event: Event, time: string): ProjectState {
  if (event.type === 'ProjectDeleted') return afterDeletion(before.id, event.data);
  return produce(before, (state) => {
    evolveProject(state, before, event, time);
    evolveJobs(state, before, event, time);
    evolveConversation(state.conversation, event);
    evolveQuestions(state.questions, event);
    evolvePlan(state.plan, event);
    evolveTasks(state, before, event, time);
    evolveWorkspaces(state, before, event, time);
    evolveBases(state.bases, event);
    evolveDelivery(state.delivery, event);
    evolveBudget(state.budget, before.settings, event);
    evolveGitHub(state.github, before, event);
    state.proposal = evolveProposal(before.proposal, event);
    evolveDecisions(state.decisions, event);
    evolveHeartbeat(state.heartbeat, event, time);
    evolveHistory(state.history, before, event, time);
    evolveRan(state.ran, before, event);
  });
}

function afterDeletion(id: string, { owner, counts }: EventData<'ProjectDeleted'>): ProjectState {
  const state = initialState(id);
  state.owner = owner;
  state.jobs.requested = counts.jobs;
  state.delivery.offers = counts.offers;
  state.questions.asked = counts.questions;
  return state;
}

function evolveProject(state: ProjectState, before: ProjectState, event: Event, time: string) {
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
    case 'RunStarted':
    case 'RunResumed':
    case 'NodeEntered':
    case 'ItemFinished':
    case 'NodeFinished':
    case 'RunEnded':
      state.run = evolveRun(before.run, event);
      return;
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

export const findRepo = (state: ProjectState, name: string | undefined) =>
  state.repos.find(({ source }) => source.name === name);

/** The repo as jobs need it, once it is open. */
export function repoOf(state: ProjectState, name: string | undefined): Repo | undefined {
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
export const mainRepo = (state: ProjectState) => repoOf(state, state.repos[0]?.source.name);

export const mainTarget = (repo: Repo) => repo.into ?? repo.defaultBranch;

/** Where a person finds what has landed. */
export const addressOf = (repo: Repo) => repo.github?.url ?? repo.shared?.url ?? repo.path;

export const isReviewed = ({ settings }: ProjectState) =>
  settings.review !== 'none' && settings.model !== null;
