import {
  type CostView,
  modelFor,
  type ProjectStatus,
  type ProjectView,
  TaskStatus,
  type WorkflowView,
} from '@bloom/contracts';
import { pendingJobs } from '../../kernel/jobs.ts';
import { awaitsUncheckedDocument, mainBase } from '../bases/preflight.ts';
import { limitsOf } from '../budget/rules.ts';
import { offeredChanges } from '../delivery/state.ts';
import { gateOf } from '../github/gate.ts';
import { simulatedParts } from '../labels/simulated.ts';
import { isPlanning } from '../lifecycle/advance.ts';
import { conversationQuestion } from '../questions/asking.ts';
import { obstacleTo } from '../starting.ts';
import type { ProjectState } from '../state.ts';
import { allTasks, isOver, statusOf, unmetDependencies } from '../tasks/state.ts';
import { describeJob } from './jobs.ts';
import { isSettled } from './progress.ts';
import { awaitingAnswer, jobWait, taskWait } from './waiting.ts';

function projectStatus(state: ProjectState): ProjectStatus {
  const { run, tasks } = state;
  if (state.archived) return 'archived';
  // A message that has yet to be sorted may be a change request.
  const talking = state.proposal !== null || state.conversation.unheard.length > 0;
  const finished = !run?.node && isSettled(state) && !talking;
  if (finished) return run?.fault || (!run && tasks.ids.length === 0) ? 'idle' : 'done';
  if (state.paused) return 'paused';
  return isPlanning(state) || (state.proposal && allTasks(state).every(isOver))
    ? 'planning'
    : 'building';
}

/** Something will happen by itself: a job, a merge, or the end of a provider's limit. */
function isMoving(state: ProjectState): boolean {
  const working = pendingJobs(state).some(
    ({ type, job }) => type !== 'Wake' && type !== 'ShowStudies' && !isListening(state, job),
  );
  const merging = offeredChanges(state).some(
    ({ waitingFor, returned }) => !waitingFor && !returned,
  );
  const limited = !state.paused && state.budget.holds.some(({ kind }) => kind === 'limit');
  const checking = allTasks(state).some(
    (task) =>
      task.phase === 'active' && task.progress.handedIn && gateOf(state, task)?.forPeople === false,
  );
  return working || merging || limited || checking;
}

/** Its agent is running, but only to wait for an answer. */
const isListening = ({ questions }: ProjectState, job: string) =>
  questions.open.some(({ purpose }) => purpose.kind === 'asked' && purpose.listener === job);

function projectWait(state: ProjectState, moving: boolean): string | null {
  if (state.run?.fault) return `The lifecycle graph cannot go on. ${state.run.fault}`;
  const [question] = state.questions.open;
  if (question) return awaitingAnswer(question);
  const held = offeredChanges(state).find(({ waitingFor }) => waitingFor)?.waitingFor;
  const obstacle = obstacleTo(
    state,
    'WritePrd',
    modelFor(state.settings, 'product-owner')?.provider,
  )?.text;
  if (held ?? obstacle) return held ?? obstacle ?? null;

  const job = pendingJobs(state).find(({ purpose }) =>
    ['repo', 'upstream', 'node', 'base', 'proposal'].includes(purpose.kind),
  );
  if (job) return jobWait(state, job) ?? `Waiting for Bloom to ${describeJob(state, job)}.`;
  if (moving) return null;
  const open = allTasks(state).filter((task) => !isOver(task));
  const first = open.find((task) => unmetDependencies(state, task).length === 0) ?? open[0];
  const active = open.filter(({ phase }) => phase === 'active');
  return first ? `${first.spec.id}: ${taskWait(state, first, active)}` : null;
}

function composing(state: ProjectState): string | null {
  const kinds = ['repo', 'node', 'reply', 'proposal', 'decision'];
  if (isPlanning(state)) kinds.push('upstream', 'base');
  const job = pendingJobs(state).find(
    ({ purpose, notBefore }) => kinds.includes(purpose.kind) && !notBefore,
  );
  if (job) return describeJob(state, job);
  const base = isPlanning(state) && !conversationQuestion(state) && mainBase(state);
  return base && awaitsUncheckedDocument(state, base) ? 'commit the PRD' : null;
}

function specialistTallies(state: ProjectState): ProjectView['specialists'] {
  // Nothing is pending on a task that is over, whoever has not answered.
  const all = allTasks(state).flatMap((task) =>
    (task.panel?.results ?? []).filter(
      ({ status }) => !isOver(task) || status === 'reviewed' || status === 'failed',
    ),
  );
  return state.settings.specialists.map((specialist) => {
    const results = all.filter(({ role }) => role === specialist.role);
    const tally = (...wanted: string[]) =>
      results.filter(({ status }) => wanted.includes(status)).length;
    const findings = results.flatMap((result) => result.findings).length;
    return {
      ...specialist,
      reviewed: tally('reviewed'),
      pending: tally('pending', 'asked'),
      failed: tally('failed'),
      findings,
    };
  });
}

export function projectView(state: ProjectState): ProjectView {
  const { id, name, owner, settings, budget, plan } = state;
  const status = projectStatus(state);
  const moving = isMoving(state);
  const taskCounts = Object.fromEntries(
    TaskStatus.options.map((each) => [each, 0]),
  ) as ProjectView['taskCounts'];
  for (const task of allTasks(state)) taskCounts[statusOf(state, task)]++;
  return {
    id,
    name,
    owner,
    members: [{ account: owner, role: 'owner' }, ...state.members],
    status,
    hidden: state.hidden,
    needsPerson: status !== 'done' && !moving,
    waitingFor: status === 'done' ? null : projectWait(state, moving),
    composing: composing(state),
    node: state.run?.node ?? null,
    folder: state.folder ?? null,
    planFile: state.planFile ?? null,
    repos: state.repos.flatMap(({ source, location, adopted, github = null }) =>
      location
        ? {
            name: source.name,
            path: location.path,
            defaultBranch: location.defaultBranch,
            target: source.into ?? location.defaultBranch,
            setup: source.setup ?? adopted?.setup ?? null,
            verify: source.verify ?? adopted?.verify ?? null,
            github,
          }
        : [],
    ),
    model: modelFor(settings, 'product-owner'),
    engineer: settings.defaultAgent,
    simulated: simulatedParts(state),
    prd: plan.prd && { ...plan.prd, path: state.delivery.prdPath },
    milestones: plan.milestones,
    taskCounts,
    openQuestions: state.questions.open.length,
    specialists: specialistTallies(state),
    spentUsd: budget.total.usd,
    unpricedTokens: budget.total.unpricedTokens,
    budgetUsd: limitsOf(state).usd,
    createdAt: state.createdAt ?? '',
  };
}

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

export function workflowView({ run }: ProjectState): WorkflowView {
  const graph = run && { name: run.graph.name, version: run.graph.version };
  return { graph, node: run?.node ?? null, path: run?.path ?? [] };
}
