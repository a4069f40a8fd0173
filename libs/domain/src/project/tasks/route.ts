import {
  type AgentProgram,
  type Checks,
  DESIGNER,
  EXTERNAL,
  modelFor,
  programOf,
  type Repo,
  slug,
  type TaskSpec,
  token,
  uniqueSlug,
} from '@bloom/contracts';
import { gateOf, isPublished, objectionTo } from '../github/gate.ts';
import { openPull } from '../github/state.ts';
import { mainTarget, type ProjectState, repoOf } from '../state.ts';
import { isPerson, roleFor } from '../team/assigning.ts';
import { awaitsPanel } from '../team/specialists.ts';
import { allTasks, type Task } from './state.ts';

/** Where a task's work comes from and goes to. */
export interface Route {
  repo: Repo;
  /** The task's own branch. No other moves but through the merge queue. */
  branch: string;
  workspace: string;
  /** The branches that the work lands on, in order. The workspace is cut from the first. */
  targets: [string, ...string[]];
  /** Where a target that does not exist starts. */
  base: string;
  /** The target that is reached by a pull request. */
  pulled: string | undefined;
  checks: Checks | null;
}

/** A parent with no work of its own, which still has to take its subtasks' branch further. */
export const isCarrier = ({ doneBy, repo, branch, mergeInto, openPr }: TaskSpec) =>
  doneBy !== 'agent' && Boolean(repo && branch && (mergeInto ?? openPr)) && branch !== mergeInto;

export const needsRepo = (spec: TaskSpec) =>
  spec.repo !== undefined && (spec.doneBy === 'agent' || isCarrier(spec));

/** Undefined for a task with no repo, or whose repo is not open yet. */
export function routeOf(state: ProjectState, task: Task): Route | undefined {
  const { spec, github } = task;
  const repo = needsRepo(spec) ? repoOf(state, spec.repo) : undefined;
  if (!repo) return;
  const name = uniqueSlug(spec.id);
  const carried = isCarrier(spec) ? spec.branch : undefined;
  const onward = spec.mergeInto ?? (spec.openPr && repo.github ? mainTarget(repo) : undefined);
  const first = (carried ? undefined : spec.branch) ?? onward ?? mainTarget(repo);
  const last = onward ?? first;
  const pulled =
    repo.github && (last !== spec.branch || last === mainTarget(repo)) ? last : undefined;
  const own = `bloom/${slug(state.name, 20)}-${state.id}/${name}`;
  // A person's commits stay off the agent's branch, so that no agent ever starts from a fork's.
  const theirs = github.pull?.author ? `${own}-pr-${github.pull.number}` : undefined;
  const forIssue = pulled && github.issue ? issueBranch(github.issue.number) : undefined;
  return {
    repo,
    branch: theirs ?? carried ?? task.branch ?? forIssue ?? own,
    workspace: `${state.id}-${token(repo.name, 4)}-${name}`,
    targets: last === first || theirs ? [last] : [first, last],
    base: spec.base ?? repo.defaultBranch,
    pulled,
    checks: openPull(task)?.fork ? null : checksOf(state, repo),
  };
}

/** The kind of a task that takes a person's workspace to the merge queue. */
export const HANDS_ON = 'hands-on';

export const issueBranch = (issue: number) => `feat/issue-${issue}`;

export function checksOf({ settings }: ProjectState, { setup, verify }: Repo): Checks | null {
  if (!verify) return null;
  const { verifyRetries: retries, verifyTimeoutMinutes: timeoutMinutes } = settings;
  return { setup, verify, retries, timeoutMinutes };
}

export interface Engineer {
  name: string;
  /** Unset for the Designer, and where the settings have no agent of that name. */
  program: AgentProgram | undefined;
  /** Tasks of one lane take turns. */
  lane: string | undefined;
  /** Whose account pays, and so whose limits apply. */
  provider: string;
}

/** Null leaves the task to people and outside agents. */
export function engineerOf({ settings }: ProjectState, task: Task): Engineer | null {
  const { assignedTo, spec } = task;
  const unclaimed = (assignedTo ?? spec.agent ?? spec.agentName ?? DESIGNER) === DESIGNER;
  const designer = modelFor(settings, 'designer');
  if (designer && roleFor(task) === 'designer' && unclaimed) {
    return { name: DESIGNER, program: undefined, lane: undefined, provider: designer.provider };
  }
  const configured = (name: string | undefined) =>
    name && programOf(settings, name) ? name : undefined;
  const name =
    configured(assignedTo) ?? spec.agent ?? configured(spec.agentName) ?? settings.defaultAgent;
  if (name === EXTERNAL || assignedTo === EXTERNAL) return null;
  if (assignedTo && isPerson(settings, assignedTo)) return null;
  const program = programOf(settings, name);
  const label = assignedTo ?? spec.agentName;
  return {
    name,
    program,
    lane: configured(label) ? undefined : label,
    provider: providerOf(name, program),
  };
}

export const providerOf = (agent: string, program: AgentProgram | undefined) =>
  program?.kind === 'claude-code' ? program.kind : agent;

export const isReviewed = ({ settings }: ProjectState) =>
  settings.review !== 'none' && settings.model !== null;

/** A task that checks or reworks another, or its own subtasks, has done its job if it finds nothing to mend. */
export const mayChangeNothing = (state: ProjectState, { spec }: Task) =>
  spec.follows !== undefined ||
  spec.kind === HANDS_ON ||
  allTasks(state).some((other) => [other.spec.validatedBy, other.spec.parent].includes(spec.id));

export type Step =
  | 'import'
  | 'cut'
  | 'setup'
  | 'turn'
  | 'draw'
  | 'parked'
  | 'verify'
  | 'publish'
  | 'objection'
  | 'author'
  | 'review'
  | 'panel'
  | 'github'
  | 'sign_off'
  | 'merge'
  | 'finish';

/** Whether anything of the work that was handed in is to land. */
export function hasChange(task: Task): boolean {
  const { work, turnWork, reverts } = task;
  if (!work) return reverts !== undefined;
  // A restored workspace starts from its own earlier work.
  const isOwn = work.carried === true || turnWork?.changed !== false || task.spec.kind === HANDS_ON;
  return (work.files.length > 0 && isOwn) || openPull(task) !== undefined;
}

/** Its work is something to read, and nothing of it lands in a repo. */
export const isDeliverable = (task: Task) => task.written !== undefined || task.agent === DESIGNER;

const needsClient = ({ settings }: ProjectState, { spec }: Task) =>
  spec.checkpoint || settings.clientApprovalKinds.includes(spec.kind);

function deliverableStep(state: ProjectState, task: Task): Step {
  const { progress, written } = task;
  if (!progress.handedIn) return written === undefined ? 'draw' : 'author';
  if (isReviewed(state) && !progress.reviewed) return 'review';
  // A label is only a claim, so someone must have read what it stands for.
  const unread = written !== undefined && !isReviewed(state);
  const gated = needsClient(state, task) || unread || task.spec.doneBy === 'person';
  return gated && !progress.signedOff ? 'sign_off' : 'finish';
}

/** What an active task needs next. It follows from the facts, so a pause or a crash loses no place. */
export function stepOf(state: ProjectState, task: Task): Step {
  const { progress, spec, work } = task;
  const route = routeOf(state, task);
  if (isDeliverable(task)) return deliverableStep(state, task);
  if (spec.doneBy === 'person' && !isCarrier(spec)) return 'sign_off';
  if (!task.imported) return 'import';
  if (!progress.handedIn) {
    if (openPull(task)?.author) return 'author';
    if (route && !task.workspace) return 'cut';
    return route?.repo.setup && !task.setupRan && !task.byHand ? 'setup' : 'turn';
  }
  if (progress.parked !== undefined) return 'parked';
  const changed = hasChange(task);
  const unsigned = spec.doneBy === 'person' && !progress.signedOff;
  if (task.byHand && !changed && !openPull(task)) return unsigned ? 'sign_off' : 'finish';
  if (work && changed && route?.checks && !progress.verified) return 'verify';
  const carries = changed || (work && route?.targets.length === 2);
  const next = carries ? route?.targets[progress.landed.length] : undefined;
  const pulled = next !== undefined && next === route?.pulled;
  if (pulled && !isPublished(task)) return 'publish';
  if (pulled && objectionTo(task)) return 'objection';
  // A revert that git made cleanly has no work of an agent's to review.
  const written = work !== undefined || !task.reverts;
  if (written && isReviewed(state) && !progress.reviewed) return 'review';
  if (awaitsPanel(state, task)) return 'panel';
  if (pulled && gateOf(state, task)) return 'github';
  const gated =
    needsClient(state, task) || unsigned || (changed && state.settings.merge === 'manual');
  if (written && gated && !progress.signedOff) return 'sign_off';
  return next === undefined ? 'finish' : 'merge';
}
