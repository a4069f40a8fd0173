import { ProjectSettings } from '@bloom/contracts';
import { noJobs } from '../kernel/jobs.ts';
import type { Process } from '../kernel/process.ts';
import { noAcceptance, type WithAcceptance } from '../processes/acceptance/state.ts';
import type { WithProposal } from '../processes/change-requests/state.ts';
import type { WithDrafts } from '../processes/drafts/drafts.ts';
import type { GitHubTask, WithGitHub } from '../processes/github/state.ts';
import type { WithHeartbeat } from '../processes/heartbeat/heartbeat.ts';
import { noBudget } from '../records/budget/state.ts';

/** One aggregate, so that claims on tasks, capacity and budget are decided together. */
export type ProjectState = WithGitHub &
  Pick<WithAcceptance, 'acceptance'> &
  Pick<WithProposal, 'proposal'> &
  Pick<WithDrafts, 'drafts'> &
  Pick<WithHeartbeat, 'heartbeat'>;

export type ProjectProcess = Process<ProjectState, unknown, GitHubTask>;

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
  runs: {},
  drafts: {},
  jobs: noJobs(),
  conversation: { recent: [], unheard: [], hearing: 0, wishes: [], takenUp: [], justAsked: [] },
  questions: { asked: 0, open: [], approvedBy: {} },
  plan: { prd: null, approved: false, lastRequirement: 0, milestones: [] },
  memories: [],
  tasks: { ids: [], pages: [], place: {}, dependents: [], rank: {} },
  workspaces: {},
  bases: [],
  delivery: { offers: 0, changes: {}, moved: [], prdPath: null },
  budget: noBudget(),
  github: { milestones: [], documents: [], adopters: [], unread: [] },
  proposal: null,
  decisions: { byRepo: [], accepted: [], sought: [], draft: null },
  acceptance: noAcceptance(),
  heartbeat: { releasedAt: null, digestAt: null, news: [] },
  history: { approvals: [], ofTask: {}, landings: [], documents: [] },
  ran: { fakeModel: false, simulator: false, sessions: {} },
});
