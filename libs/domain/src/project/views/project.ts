import {
  type CostView,
  hasEnded,
  modelFor,
  type ProjectStatus,
  type ProjectView,
  type ReportView,
  TaskStatus,
  type WorkflowView,
} from '@bloom/contracts';
import { pendingJobs } from '../../kernel/jobs.ts';
import { proofCounts, proofHeadline } from '../../processes/acceptance/views.ts';
import { changeRequests } from '../../processes/change-requests/change-requests.ts';
import { gateOf } from '../../processes/github/stages.ts';
import type { GitHubTask } from '../../processes/github/state.ts';
import { howToTakeUp, lifecycle } from '../../processes/lifecycle/lifecycle.ts';
import { shownPlan } from '../../processes/lifecycle/plan-document.ts';
import { isSettled } from '../../processes/lifecycle/progress.ts';
import { reportOf } from '../../processes/lifecycle/report.ts';
import { limitsOf, obstacleTo } from '../../records/budget/budget.ts';
import { memoryWait } from '../../records/memory/memory.ts';
import { isPlanning } from '../../records/plan/state.ts';
import { featureOf, mainBase, mainTarget, openRepos } from '../../records/project/state.ts';
import { awaitingAnswer, conversationQuestion } from '../../records/questions/questions.ts';
import { awaitsUncheckedDocument } from '../../work/bases/preflight.ts';
import { featuresToLand } from '../../work/tasks/features.ts';
import { offeredChanges } from '../../work/delivery/state.ts';
import { simulatedParts } from '../../work/history/labels.ts';
import { isReverted } from '../../work/history/reverts.ts';
import {
  activeTasks,
  hasOpenTasks,
  isDelivery,
  isOver,
  openTasks,
  statusOf,
  tally,
  tallyCounts,
  tasksWhere,
} from '../../work/tasks/state.ts';
import { remembered } from '../../work/tasks/pages.ts';
import { describeJob, reasonOf, waitingOn } from '../../work/tasks/waiting.ts';
import { tasks } from '../stages.ts';
import type { ProjectState } from '../state.ts';

const isDeclined = ({ runs, plan }: ProjectState) => runs.lifecycle?.declined && !plan.approved;

/** Its owner has said that nothing is to happen, and is asked nothing. */
const isPutAside = (state: ProjectState) =>
  state.archived || (isDeclined(state) && state.questions.open.length === 0);

function projectStatus(state: ProjectState): ProjectStatus {
  const run = state.runs.lifecycle;
  if (state.archived) return 'archived';
  // A message that has yet to be sorted may be a change request.
  const talking =
    Boolean(state.proposal ?? state.runs.proposal) || state.conversation.unheard.length > 0;
  const isEmpty = run ? run.fault || isDeclined(state) : state.tasks.ids.length === 0;
  const isLanding = !isEmpty && featuresToLand(state).length > 0;
  if (!run?.node && isSettled(state) && !talking && !isLanding)
    return isReverted(state) ? 'reverted' : isEmpty ? 'idle' : 'done';
  if (state.paused) return 'paused';
  return isPlanning(state) || (state.proposal && !hasOpenTasks(state)) ? 'planning' : 'building';
}

/** Something will happen by itself: a job, a merge, or the end of a provider's limit. */
function isMoving(state: ProjectState, jobs = pendingJobs(state)): boolean {
  const working = jobs.some(
    ({ type, job }) => type !== 'Wake' && type !== 'ShowStudies' && !isListening(state, job),
  );
  const merging = offeredChanges(state).some(
    ({ waitingFor, returned }) => !waitingFor && !returned,
  );
  const limited = !state.paused && state.budget.holds.some(({ kind }) => kind === 'limit');
  const checking = activeTasks(state).some(
    (task) => task.progress.handedIn && gateOf(state, task)?.forPeople === false,
  );
  return working || merging || limited || checking || memoryWait(state) !== undefined;
}

/** It is moving, and not only by a job that waits for a person. */
export function isAtWork(state: ProjectState): boolean {
  const jobs = pendingJobs(state).filter(({ needsPerson }) => !needsPerson);
  return !state.archived && isMoving(state, jobs);
}

/** Its agent is running, but only to wait for an answer. */
const isListening = ({ questions }: ProjectState, job: string) =>
  questions.open.some(({ purpose }) => purpose.kind === 'asked' && purpose.listener === job);

function projectWait(state: ProjectState, moving: boolean): string | null {
  if (state.archived) return `It is archived; \`bloom resume ${state.id}\` brings it back.`;
  const fault = state.runs.lifecycle?.fault;
  if (fault) return `The lifecycle graph cannot go on. ${fault}`;
  const { open: questions } = state.questions;
  const question = questions.find(({ type }) => type !== 'todo');
  if (question) return awaitingAnswer(question);
  if (isDeclined(state)) return `It was declined. ${howToTakeUp(state)}`;
  const delivery = activeTasks(state).find(isDelivery);
  const awaited = delivery && tasks.waitOf(state, delivery);
  if (awaited) return awaited;
  const provider = modelFor(state.settings, 'product-owner')?.provider;
  const job = pendingJobs(state).find(({ purpose }) =>
    ['repo', 'upstream', 'base'].includes(purpose.kind),
  );
  const reason =
    offeredChanges(state).find(({ waitingFor }) => waitingFor)?.waitingFor ??
    obstacleTo(state, 'WritePrd', provider)?.wait ??
    reasonOf(state, lifecycle.next(state)) ??
    reasonOf(state, changeRequests.next(state)) ??
    reasonOf(state, job && waitingOn(state, job));
  if (reason ?? moving) return reason;
  const open = openTasks(state);
  const first = open.find(({ unmet }) => unmet === 0) ?? open[0];
  return first ? `${first.spec.id}: ${tasks.waitOf(state, first)}` : null;
}

function composing(state: ProjectState): string | null {
  const kinds = ['repo', 'node', 'reply', 'proposal', 'decision', 'failures'];
  if (isPlanning(state)) kinds.push('upstream', 'base');
  const job = pendingJobs(state).find(
    ({ purpose, notBefore }) => kinds.includes(purpose.kind) && !notBefore,
  );
  if (job) return describeJob(state, job);
  if (isPlanning(state) && memoryWait(state)) return "read the repo's memory";
  const base = isPlanning(state) && !conversationQuestion(state) && mainBase(state);
  return base && awaitsUncheckedDocument(state, base) ? 'commit the PRD' : null;
}

const withPanels = tasksWhere(({ panel }: GitHubTask) => panel);

const PENDING = ['pending', 'asked'];

function specialistTallies(state: ProjectState): ProjectView['specialists'] {
  // Nothing is pending on a task that is over, whoever has not answered.
  const all = withPanels(state).flatMap((task) =>
    (task.panel?.results ?? []).filter(({ status }) => !isOver(task) || !PENDING.includes(status)),
  );
  return state.settings.specialists.map((specialist) => {
    const results = all.filter(({ role }) => role === specialist.role);
    const tally = (...wanted: string[]) =>
      results.filter(({ status }) => wanted.includes(status)).length;
    const findings = results.flatMap((result) => result.findings).length;
    return {
      ...specialist,
      reviewed: tally('reviewed'),
      pending: tally(...PENDING),
      failed: tally('failed'),
      findings,
    };
  });
}

const BY_STATUS = TaskStatus.options.map(
  (status) => [status, tasksWhere((task) => statusOf(task) === status)] as const,
);

const latest = (times: string[]) => times.reduce((last, time) => (time > last ? time : last), '');
const lastDoneIn = remembered((page: GitHubTask[]) =>
  latest(page.map(({ completedAt = '' }) => completedAt)),
);

export function projectView(state: ProjectState): ProjectView {
  const { id, name, owner, settings, budget, plan } = state;
  const status = projectStatus(state);
  const moving = isMoving(state);
  const taskCounts = Object.fromEntries(
    BY_STATUS.map(([each, tasksOf]) => [each, tasksOf(state).length]),
  ) as ProjectView['taskCounts'];
  return {
    id,
    name,
    owner,
    members: [{ account: owner, role: 'owner' }, ...state.members],
    status,
    hidden: state.hidden,
    needsPerson: !hasEnded(status) && !moving && !isPutAside(state),
    waitingFor: hasEnded(status) ? null : projectWait(state, moving),
    composing: composing(state),
    node: state.runs.lifecycle?.node ?? null,
    folder: state.folder ?? null,
    planFile: state.planFile ?? null,
    repos: openRepos(state).map((repo) => {
      const { name, path, defaultBranch, setup = null, verify = null, github = null } = repo;
      const featureBranch = featureOf(state, name)?.branch ?? null;
      return {
        name,
        path,
        defaultBranch,
        target: mainTarget(repo),
        featureBranch,
        setup,
        verify,
        github,
      };
    }),
    model: modelFor(settings, 'product-owner'),
    engineer: settings.defaultAgent,
    simulated: simulatedParts(state),
    prd: plan.prd && { ...plan.prd, path: state.delivery.prdPath },
    milestones: plan.milestones,
    taskCounts,
    tally: tally(state),
    tallyCounts: tallyCounts(state),
    working: activeTasks(state).filter((task) => tasks.waitOf(state, task) === null).length,
    lastDoneAt: latest(state.tasks.pages.map(lastDoneIn)) || null,
    proofCounts: proofCounts(state),
    proofHeadline: proofHeadline(state),
    openQuestions: state.archived ? 0 : state.questions.open.length,
    specialists: specialistTallies(state),
    spentUsd: budget.total.usd,
    unpricedTokens: budget.total.unpricedTokens,
    budgetUsd: limitsOf(state).usd,
    createdAt: state.createdAt ?? '',
  };
}

export const reportView = (state: ProjectState): ReportView => ({
  ...reportOf(state),
  status: projectStatus(state),
});

export function costView(state: ProjectState): CostView {
  const { total, byTask, byModel } = state.budget;
  const limits = limitsOf(state);
  return {
    project: state.id,
    budgetUsd: limits.usd,
    budgetTokens: limits.tokens,
    total,
    byTask: Object.entries(byTask).map(([task, spend]) => ({ task: task || null, ...spend })),
    byModel: Object.entries(byModel).map(([model, spend]) => ({ model, ...spend })),
  };
}

export function workflowView(state: ProjectState): WorkflowView {
  const run = state.runs.lifecycle;
  const draftPlan = (!state.plan.approved && shownPlan(state)) || null;
  const graph = run ? { name: run.graph.name, version: run.graph.version } : null;
  return { graph, node: run?.node ?? null, path: run?.path ?? [], draftPlan };
}
