import { type GraphNode, type JobOrder, modelFor, Plan, Prd, type Writes } from '@bloom/contracts';
import { currentNode, fault, finishNode, openItems, resumeRun, type Run } from '@bloom/workflow';
import { refuse, type Verdict } from '../../decision.ts';
import { cancelJob, type Finished, forgive, jobFor, pendingJobs, sure } from '../../jobs.ts';
import { codeBlock } from '../../wording.ts';
import { mainBase, preflight } from '../bases/preflight.ts';
import { isUpToDate } from '../bases/upstream.ts';
import { renderPlan, renderPrd, showsPlan } from '../plan/documents.ts';
import { ask, conversationQuestion, withdrawQuestions } from '../questions/asking.ts';
import type { Reading } from '../questions/reading.ts';
import { startJob } from '../starting.ts';
import type { ProjectDecision, ProjectState } from '../state.ts';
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

function resume(decision: ProjectDecision, writes: Writes): void {
  decision.emitAll(finishNode(runOf(decision.state), writes));
  announceFault(decision);
}

function announceFault(decision: ProjectDecision): void {
  const { fault: why } = runOf(decision.state);
  if (!why) return;
  for (const { purpose } of pendingJobs(decision.state)) {
    if (purpose.kind === 'node') cancelJob(decision, purpose);
  }
  const text = `The lifecycle graph cannot go on. ${why} Mend the graph, and start a new project.`;
  decision.emit('MessagePosted', { author: 'bloom', text });
}

/** Does what the current node asks for. A node that waits is come back to at every decision. */
export function advanceLifecycle(decision: ProjectDecision): void {
  const { state } = decision;
  const node = currentNode(state.run);
  if (state.run && !node && !allTasks(state).every(isOver)) decision.emitAll(resumeRun(state.run));
  if (!node || state.paused || state.repos.some(({ location }) => !location)) return;
  // Before the repo is read, and before the PRD's commit rules a fast-forward out.
  const base = mainBase(state);
  if (base && !state.plan.approved && !state.plan.prd && !isUpToDate(decision, base)) return;
  const run = runOf(state);
  switch (node.type) {
    case 'human':
      return askOwner(decision, node);
    case 'event_wait':
      return awaitables[node.event]?.holds(state) ? resume(decision, {}) : undefined;
    case 'mapped': {
      const items = openItems(run);
      if (items.length === 0) return resume(decision, {});
      for (const { index, item } of items) if (decision.state.run?.node) act(decision, index, item);
      return;
    }
    default:
      return act(decision, 0, undefined);
  }
}

function act(decision: ProjectDecision, index: number, item: unknown): void {
  const { state } = decision;
  const purpose = { kind: 'node', item: index } as const;
  if (jobFor(state, purpose)) return;
  const action = actionOf(runOf(state));
  const problem = action.problem?.(state, item);
  if (problem) {
    decision.emitAll([fault(`At ${runOf(state).node}: ${problem}`)]);
    return announceFault(decision);
  }
  if ('run' in action && !delegatedRun(state)) {
    // The gateway may have been failing when the project was switched back.
    forgive(decision, purpose);
    withdrawQuestions(
      decision,
      ({ purpose: why }) => why.kind === 'trouble' && why.job.kind === 'node',
    );
    return resume(decision, action.run(decision));
  }

  const work = asJob(action);
  const provider = callsModel(work)
    ? modelFor(state.settings, 'product-owner')?.provider
    : undefined;
  startJob(decision, { type: work.job, purpose, provider });
  // The job is shown the conversation, so what was said up to now is heard.
  if (action.node === 'agent' && jobFor(decision.state, purpose)) hear(decision);
}

function hear(decision: ProjectDecision): string {
  const { unheard } = decision.state.conversation;
  if (unheard.length === 0 || !isPlanning(decision.state)) return '';
  decision.emit('MessagesHeard', { count: unheard.length });
  return unheard.join('\n\n');
}

function askOwner(decision: ProjectDecision, node: Extract<GraphNode, { type: 'human' }>): void {
  const { state } = decision;
  const base = mainBase(state);
  // A plan is shown with how the repo fares, so that its owner knows before approving.
  const awaitsPreflight = base && showsPlan(state) && !preflight(decision, base);
  if (conversationQuestion(state)) return;
  // What the owner said while a draft was being written is not in it, so it is revised first.
  const said = node.ask === 'approval' && node.show && hear(decision);
  if (said) return resume(decision, { approved: false, feedback: said });

  if (awaitsPreflight) return;

  const document = node.show ? show(state, runOf(state).channels[node.show]) : undefined;
  if (state.settings.autoApprove) {
    const text = `${document ?? node.prompt}\n\n_Going ahead, as you asked with --yes._`;
    decision.emit('MessagePosted', { author: 'product-owner', text });
    return resume(decision, node.ask === 'open' ? {} : { approved: true, feedback: '' });
  }
  const question = { text: node.prompt, document, askedBy: 'product-owner', purpose: LIFECYCLE };
  ask(decision, { type: node.ask, ...question });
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

export function answerLifecycle(decision: ProjectDecision, { choice, detail }: Reading): Verdict {
  const node = currentNode(decision.state.run);
  if (node?.type !== 'human') return;
  if (node.ask === 'open') return resume(decision, { answers: [detail] });
  if (choice === 'no' && !detail && node.show) {
    return refuse('invalid', 'Say what to change, as in "no: leave out the date filter".');
  }
  resume(decision, { approved: choice === 'yes', feedback: detail });
}

export function nodeOrder(state: ProjectState, index: number): JobOrder {
  const action = actionOf(runOf(state));
  // A rule has a job only because it was delegated, whatever the settings have become since.
  const run = 'run' in action ? sure(currentRun(state), 'node run') : delegatedRun(state);
  return orderOf(state, asJob(action), itemOf(runOf(state), index), run);
}

export function takeNodeResult(decision: ProjectDecision, index: number, job: Finished): void {
  const run = runOf(decision.state);
  const action = asJob(actionOf(run));
  const writes = action.finish(decision, job.result, itemOf(run, index));
  if (action.node === 'mapped') decision.emit('ItemFinished', { item: index, writes });
  else resume(decision, writes);
}
