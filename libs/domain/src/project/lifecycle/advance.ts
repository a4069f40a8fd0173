import { type GraphNode, type JobOrder, modelFor, Plan, Prd, type Writes } from '@bloom/contracts';
import { currentNode, fault, finishNode, openItems, resumeRun, type Run } from '@bloom/workflow';
import {
  cancelJob,
  clearFailures,
  type Finished,
  jobFor,
  pendingJobs,
  sure,
} from '../../kernel/jobs.ts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import { codeBlock } from '../../kernel/wording.ts';
import { mainBase, preflight } from '../bases/preflight.ts';
import { isUpToDate } from '../bases/upstream.ts';
import { renderPlan, renderPrd, showsPlan } from '../plan/documents.ts';
import { ask, conversationQuestion, withdrawQuestions } from '../questions/asking.ts';
import type { Reading } from '../questions/reading.ts';
import { startJob } from '../starting.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { allTasks, isOver } from '../tasks/state.ts';
import { type Action, callsModel, type JobAction, orderOf } from './action.ts';
import { actions, awaitables } from './actions.ts';
import { currentRun, delegatedRun } from './delegation.ts';

const LIFECYCLE = { kind: 'lifecycle' } as const;

export const isPlanning = ({ run, plan }: ProjectState) => Boolean(run?.node) && !plan.approved;

const runOf = (state: ProjectState) => sure(state.run, 'run');

function actionOf(run: Run): Action {
  const node = currentNode(run);
  return sure(node && 'action' in node ? actions[node.action] : undefined, 'such action');
}

const asJob = (action: Action): JobAction =>
  'run' in action ? sure(action.delegated, 'job for this node') : action;

const itemOf = (run: Run, index: number) =>
  openItems(run).find((open) => open.index === index)?.item;

function resume(recorder: ProjectRecorder, writes: Writes): void {
  recorder.emitAll(finishNode(runOf(recorder.state), writes));
  announceFault(recorder);
}

function announceFault(recorder: ProjectRecorder): void {
  const { fault: why } = runOf(recorder.state);
  if (!why) return;
  for (const { purpose } of pendingJobs(recorder.state)) {
    if (purpose.kind === 'node') cancelJob(recorder, purpose);
  }
  const text = `The lifecycle graph cannot go on. ${why} Mend the graph, and start a new project.`;
  recorder.emit('MessagePosted', { author: 'bloom', text });
}

/** Does what the current node asks for. A node that waits is come back to at every decision. */
export function advanceLifecycle(recorder: ProjectRecorder): void {
  const { state } = recorder;
  const node = currentNode(state.run);
  if (state.run && !node && !allTasks(state).every(isOver)) recorder.emitAll(resumeRun(state.run));
  if (!node || state.paused || state.repos.some(({ location }) => !location)) return;
  // Before the repo is read, and before the PRD's commit rules a fast-forward out.
  const base = mainBase(state);
  if (base && !state.plan.approved && !state.plan.prd && !isUpToDate(recorder, base)) return;
  const run = runOf(state);
  switch (node.type) {
    case 'human':
      return askOwner(recorder, node);
    case 'event_wait':
      return awaitables[node.event]?.holds(state) ? resume(recorder, {}) : undefined;
    case 'mapped': {
      const items = openItems(run);
      if (items.length === 0) return resume(recorder, {});
      for (const { index, item } of items) if (recorder.state.run?.node) act(recorder, index, item);
      return;
    }
    default:
      return act(recorder, 0, undefined);
  }
}

function act(recorder: ProjectRecorder, index: number, item: unknown): void {
  const { state } = recorder;
  const purpose = { kind: 'node', item: index } as const;
  if (jobFor(state, purpose)) return;
  const action = actionOf(runOf(state));
  const problem = action.problem?.(state, item);
  if (problem) {
    recorder.emitAll([fault(`At ${runOf(state).node}: ${problem}`)]);
    return announceFault(recorder);
  }
  if ('run' in action && !delegatedRun(state)) {
    // The gateway may have been failing when the project was switched back.
    clearFailures(recorder, purpose);
    withdrawQuestions(
      recorder,
      ({ purpose: why }) => why.kind === 'trouble' && why.job.kind === 'node',
    );
    return resume(recorder, action.run(recorder));
  }

  const work = asJob(action);
  const provider = callsModel(work)
    ? modelFor(state.settings, 'product-owner')?.provider
    : undefined;
  startJob(recorder, { type: work.job, purpose, provider });
  // The job is shown the conversation, so what was said up to now is heard.
  if (action.node === 'agent' && jobFor(recorder.state, purpose)) hear(recorder);
}

function hear(recorder: ProjectRecorder): string {
  const { unheard } = recorder.state.conversation;
  if (unheard.length === 0 || !isPlanning(recorder.state)) return '';
  recorder.emit('MessagesHeard', { count: unheard.length });
  return unheard.join('\n\n');
}

function askOwner(recorder: ProjectRecorder, node: Extract<GraphNode, { type: 'human' }>): void {
  const { state } = recorder;
  const base = mainBase(state);
  // A plan is shown with how the repo fares, so that its owner knows before approving.
  const awaitsPreflight = base && showsPlan(state) && !preflight(recorder, base);
  if (conversationQuestion(state)) return;
  // What the owner said while a draft was being written is not in it, so it is revised first.
  const said = node.ask === 'approval' && node.show && hear(recorder);
  if (said) return resume(recorder, { approved: false, feedback: said });

  if (awaitsPreflight) return;

  const document = node.show ? show(state, runOf(state).channels[node.show]) : undefined;
  if (state.settings.autoApprove) {
    const text = `${document ?? node.prompt}\n\n_Going ahead, as you asked with --yes._`;
    recorder.emit('MessagePosted', { author: 'product-owner', text });
    return resume(recorder, node.ask === 'open' ? {} : { approved: true, feedback: '' });
  }
  const question = { text: node.prompt, document, askedBy: 'product-owner', purpose: LIFECYCLE };
  ask(recorder, { type: node.ask, ...question });
}

function show(state: ProjectState, value: unknown): string {
  const prd = Prd.safeParse(value).data;
  if (prd) return renderPrd(prd);
  const plan = Plan.safeParse(value).data;
  if (plan) return renderPlan(state, plan);
  if (typeof value === 'string') return value;
  if (Array.isArray(value) && value.every((item) => typeof item === 'string')) {
    return value.map((item, index) => `${index + 1}. ${item}`).join('\n');
  }
  return codeBlock(JSON.stringify(value, null, 2));
}

export function answerLifecycle(recorder: ProjectRecorder, { choice, detail }: Reading): Verdict {
  const node = currentNode(recorder.state.run);
  if (node?.type !== 'human') return;
  if (node.ask === 'open') return resume(recorder, { answers: [detail] });
  if (choice === 'no' && !detail && node.show) {
    return refuse('invalid', 'Say what to change, as in "no: leave out the date filter".');
  }
  resume(recorder, { approved: choice === 'yes', feedback: detail });
}

export function nodeOrder(state: ProjectState, index: number): JobOrder {
  const action = actionOf(runOf(state));
  // A rule has a job only because it was delegated, whatever the settings have become since.
  const run = 'run' in action ? sure(currentRun(state), 'node run') : delegatedRun(state);
  return orderOf(state, asJob(action), itemOf(runOf(state), index), run);
}

export function takeNodeResult(recorder: ProjectRecorder, index: number, job: Finished): void {
  const run = runOf(recorder.state);
  const action = asJob(actionOf(run));
  const writes = action.finish(recorder, job.result, itemOf(run, index));
  if (action.node === 'mapped') recorder.emit('ItemFinished', { item: index, writes });
  else resume(recorder, writes);
}
