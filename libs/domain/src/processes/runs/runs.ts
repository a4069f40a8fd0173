// Walks a graph: the lifecycle, a change request, a decision or a draft.
import {
  type Graph,
  type GraphNode,
  jobCatalogue,
  type JobOrder,
  type JobType,
  modelFor,
  Prd,
  type Writes,
} from '@bloom/contracts';
import {
  currentNode,
  evolveRun,
  fault,
  finishNode,
  openItems,
  type Run,
  type RunEvent,
  type Signature,
  startRun,
} from '@bloom/workflow';
import { z } from 'zod';
import { jobFor } from '../../kernel/jobs.ts';
import type { JobPurposeOf, JobRules, Next } from '../../kernel/process.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { codeBlock } from '../../kernel/wording.ts';
import { tell } from '../../records/conversation/conversation.ts';
import { renderPrd } from '../../records/plan/documents.ts';
import type { PlainAnswer } from '../../records/questions/plain-answers.ts';
import {
  awaitingAnswer,
  conversationQuestion,
  type Question,
  questionFor,
  startOver,
  withdrawQuestion,
} from '../../records/questions/questions.ts';
import type { Work } from '../../work/history/state.ts';
import { waitingOn } from '../../work/tasks/waiting.ts';
import { type Action, type Call, commonActions, type RunId } from './actions.ts';

type RunJob = JobPurposeOf<'node' | 'proposal' | 'decision' | 'draft'>;

type UnderWay = { job?: JobType; question?: Question };

/** What differs between kinds of run, such as the lifecycle and a change request. */
export interface RunKind<State> {
  /** The actions that only this kind of run has. */
  actions: Record<string, Action<State>>;
  /** What an `event_wait` node can wait for. Each is a condition, so that none is missed while busy. */
  events?: Record<string, Signature & { holds: (state: State) => boolean }>;
  /** The channels that `begin` writes. */
  inputs: string[];
  /**
   * How a run begins, if one is wanted. A Bloom without such runs may have left a job or a question
   * `underWay`, and the run then begins `at` that node.
   */
  begin?: (
    state: State,
    underWay: UnderWay,
    id: RunId,
  ) => { graph: Graph; writes: Writes; at?: string } | undefined;
  /** What must come before the node that the run is at. */
  before?: (state: State, call: Call, node: GraphNode) => Next<State>;
  show?: (state: State, value: unknown) => string | undefined;
  /** The choices of an approval, beyond yes and no. The kind's own rule must answer them. */
  choices?: (state: State) => string[];
  /** Whether its `human` nodes count as approved without asking. */
  goesAhead?: (state: State) => boolean;
  /** The graph has come to its end, been declined or faulted. */
  ended: (recorder: Recorder<State>, call: Call) => void;
}

/** The action at which a run waits until acceptance has finished. */
export const TEST_PRODUCT = 'test_product';

/** The action before which a feature lands. */
export const REPORT = 'report';

export const isAtReport = ({ runs }: Work) =>
  actionOf(currentNode(runs.lifecycle ?? null)) === REPORT;

const usesModel = (type: JobType) => jobCatalogue[type].queue === 'model';

const keyOf = (id: RunId) => (id.kind === 'draft' ? `draft:${id.draft}` : id.kind);

const jobPurposeOf = (id: RunId, item: number): RunJob =>
  id.kind === 'lifecycle' ? { kind: 'node', item } : { ...id, ...(item > 0 && { item }) };

const runIdOf = ({ item, ...purpose }: RunJob): RunId =>
  purpose.kind === 'node' ? { kind: 'lifecycle' } : purpose;

export function emitRun(recorder: Recorder<Work>, id: RunId, events: RunEvent[]): void {
  const run = id.kind === 'lifecycle' ? {} : { run: keyOf(id) };
  for (const { type, data } of events) recorder.emit(type, { ...run, ...data });
}

/** Sends the run back to an earlier node, whose work must be redone. This follows no edge. */
export function goBack(recorder: Recorder<Work>, { id, run }: Call, node: string, writes: Writes) {
  emitRun(recorder, id, [
    { type: 'NodeFinished', data: { node: sure(run.node, 'node'), writes } },
    { type: 'NodeEntered', data: { node } },
  ]);
}

/** Ends a run where it stands, with its jobs and its question. */
export function stopRun(recorder: Recorder<Work>, id: RunId): void {
  clearRun(recorder, id);
  if (recorder.state.runs[keyOf(id)]) emitRun(recorder, id, [{ type: 'RunEnded', data: {} }]);
}

function clearRun(recorder: Recorder<Work>, id: RunId): void {
  const run = recorder.state.runs[keyOf(id)];
  const items = run ? openItems(run).map(({ index }) => index) : [];
  for (const item of new Set([0, ...items])) startOver(recorder, jobPurposeOf(id, item));
  withdrawQuestion(recorder, id);
}

export const hasPassed = ({ graph, path }: Run, action: string) =>
  path.some((name) => actionOf(graph.nodes[name]) === action);

export const actionOf = (node: GraphNode | undefined) =>
  node && 'action' in node ? node.action : undefined;

export function runsOf<State extends Work>(kind: RunKind<State>) {
  const actions = { ...commonActions, ...kind.actions };

  /** The events that start a run that is wanted, and has not begun. */
  function opening(state: State, id: RunId, justEnded?: UnderWay): RunEvent[] {
    if (state.runs[keyOf(id)]) return [];
    const underWay = {
      job: jobFor(state, jobPurposeOf(id, 0))?.type,
      question: questionFor(state, id),
    };
    const begun = kind.begin?.(state, justEnded ?? underWay, id);
    return begun ? startRun(begun.graph, begun.writes, begun.at) : [];
  }

  function callOf(state: State, id: RunId, index = 0): Call {
    const run = sure(opening(state, id).reduce(evolveRun, state.runs[keyOf(id)] ?? null), 'run');
    return { id, run, item: openItems(run).find((open) => open.index === index)?.item };
  }

  const actionAt = ({ run }: Call) =>
    sure(actions[actionOf(currentNode(run)) ?? ''], 'such action');

  const jobAt = (call: Call) => {
    const action = actionAt(call);
    return 'run' in action ? sure(action.delegated, 'job for this node').action : action;
  };

  function move(recorder: Recorder<State>, { id, run }: Call, events: RunEvent[]): void {
    const ends = events.at(-1)?.type === 'RunEnded';
    if (ends) clearRun(recorder, id);
    emitRun(recorder, id, events);
    const ended = ends && events.reduce(evolveRun, run);
    if (ended) kind.ended(recorder, { id, run: ended });
  }

  /** Finishes the node, or one item of it, unless its action has stopped the run or sent it back. */
  function resume(recorder: Recorder<State>, call: Call, writes: Writes, item?: number): void {
    const { id } = call;
    const run = recorder.state.runs[keyOf(id)];
    if (!run || run.node !== call.run.node) return;
    if (item === undefined) move(recorder, { id, run }, finishNode(run, writes));
    else emitRun(recorder, id, [{ type: 'ItemFinished', data: { item, writes } }]);
  }

  function next(state: State, id: RunId): Next<State> {
    const run = state.runs[keyOf(id)];
    if (!run) return (recorder) => emitRun(recorder, id, opening(state, id));
    const node = currentNode(run);
    if (!node) return;
    const call = { id, run };
    const pass: Next<State> = (recorder) => resume(recorder, call, {});
    const job = node.type !== 'mapped' && jobFor(state, jobPurposeOf(id, 0));
    if (job) return waitingOn(state, job);
    const first = kind.before?.(state, call, node);
    if (first) return first;
    if (node.type === 'human') return askOwner(state, call, node);
    if (node.type === 'event_wait')
      return kind.events?.[node.event]?.holds(state) ? pass : undefined;
    if (node.type !== 'mapped') return act(state, id, 0);

    const items = openItems(run).map(({ index }) => index);
    const isUnasked = (index: number) => {
      const job = jobPurposeOf(id, index);
      return !jobFor(state, job) && !questionFor(state, { kind: 'trouble', job });
    };
    const index = items.find(isUnasked) ?? items[0];
    return index === undefined ? pass : act(state, id, index);
  }

  function act(state: State, id: RunId, index: number): Next<State> {
    const call = callOf(state, id, index);
    const [action, purpose] = [actionAt(call), jobPurposeOf(id, index)];
    const model = modelFor(state.settings, 'product-owner');
    const lacksModel = 'job' in action && usesModel(action.job) && !model;
    const problem = lacksModel
      ? 'It needs a model, and there is none.'
      : action.problem?.(state, call);
    if (problem)
      return (recorder) => move(recorder, call, [fault(`At ${call.run.node}: ${problem}`)]);
    if ('run' in action && !action.delegated?.when(state)) {
      return (recorder) => {
        // The runtime may have been failing when the project was switched back from it.
        startOver(recorder, purpose);
        resume(recorder, call, action.run(recorder, call) ?? {});
      };
    }
    const { job: type } = jobAt(call);
    const provider = usesModel(type) ? model?.provider : undefined;
    return waitingOn(state, { type, purpose, provider });
  }

  function askOwner(state: State, call: Call, node: GraphNode & { type: 'human' }): Next<State> {
    const first = conversationWait(state);
    if (first) return first;
    const value = call.run.channels[node.show ?? ''];
    const document = node.show ? (kind.show?.(state, value) ?? show(value)) : undefined;
    const more = (node.ask === 'approval' && kind.choices?.(state)) || [];
    const choices = more.length > 0 && { choices: ['yes', 'no', ...more] };
    const asking = { type: node.ask, text: node.prompt, document, purpose: call.id, ...choices };
    if (!kind.goesAhead?.(state)) return { ask: { ...asking, askedBy: 'product-owner' } };
    return (recorder) => {
      const text = `${document ?? node.prompt}\n\n_Going ahead, as you asked with --yes._`;
      tell(recorder, 'product-owner', text);
      resume(recorder, call, node.ask === 'open' ? {} : { approved: true, feedback: '' });
    };
  }

  /**
   * A "no" that ends the run declines it. So does a bare one to a draft, as it says nothing to revise by.
   * Any other choice but "yes" goes on as not approved.
   */
  function answer(
    recorder: Recorder<State>,
    id: RunId,
    { choice, detail }: PlainAnswer,
    question?: Question,
  ): void {
    emitRun(recorder, id, opening(recorder.state, id, { question }));
    const call = callOf(recorder.state, id);
    const node = currentNode(call.run);
    if (node?.type !== 'human') return;
    if (node.ask === 'open') return resume(recorder, call, { answers: [detail] });
    const isBare = choice === 'no' && !detail && node.show;
    const steps = isBare
      ? []
      : finishNode(call.run, { approved: choice === 'yes', feedback: detail });
    const last = steps.at(-1);
    const isDeclined = choice === 'no' && (!last || (last.type === 'RunEnded' && !last.data.fault));
    const declined: RunEvent = { type: 'RunEnded', data: { declined: true } };
    move(recorder, call, isDeclined ? [...steps.slice(0, -1), declined] : steps);
  }

  const jobs: Pick<JobRules<State, RunJob>, 'order' | 'result'> = {
    order(state, purpose) {
      const call = callOf(state, runIdOf(purpose), purpose.item);
      const { job: type, input } = jobAt(call);
      return { type, input: input(state, call) } as JobOrder;
    },
    result(recorder, purpose, job) {
      const [id, item = 0] = [runIdOf(purpose), purpose.item];
      emitRun(recorder, id, opening(recorder.state, id, { job: job.type }));
      const call = callOf(recorder.state, id, item);
      const action = jobAt(call);
      const writes = action.finish(recorder, job.result, call);
      resume(recorder, call, writes, action.node === 'mapped' ? item : undefined);
    },
  };

  return { next, answer, jobs };
}

/** The Product Owner asks one thing at a time, and not before it has read what the owner wrote. */
export function conversationWait(state: Work): Next<Work> {
  const asked = conversationQuestion(state);
  if (asked) return { wait: awaitingAnswer(asked) };
  if (state.conversation.unheard.length > 0)
    return { wait: 'Waiting for the Product Owner to read your message.' };
}

function show(value: unknown): string {
  const prd = Prd.safeParse(value).data;
  if (prd) return renderPrd(prd);
  if (typeof value === 'string') return value;
  const list = z.array(z.string()).safeParse(value).data;
  if (list) return list.map((item, index) => `${index + 1}. ${item}`).join('\n');
  return codeBlock(JSON.stringify(value, null, 2));
}
