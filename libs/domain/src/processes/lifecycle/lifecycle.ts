import { type GraphNode, Plan } from '@bloom/contracts';
import { resumeRun, type Run } from '@bloom/workflow';
import type { Next, Process } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { obstacleTo } from '../../records/budget/budget.ts';
import { takeWishes, tell } from '../../records/conversation/conversation.ts';
import { memoryWait } from '../../records/memory/memory.ts';
import { isPlanning } from '../../records/plan/state.ts';
import { mainBase } from '../../records/project/state.ts';
import { questionFor, startOver, withdrawQuestion } from '../../records/questions/questions.ts';
import { bringUpToDate, runPreflight } from '../../work/bases/preflight.ts';
import { featuresToLand } from '../../work/tasks/features.ts';
import type { Work } from '../../work/history/state.ts';
import { changeSettings } from '../../work/settings/configuring.ts';
import { isWorkOver } from '../../work/tasks/state.ts';
import { waitingOn } from '../../work/tasks/waiting.ts';
import { nextOfAcceptance } from '../acceptance/acceptance.ts';
import { isOutdated } from '../acceptance/scope.ts';
import type { WithAcceptance } from '../acceptance/state.ts';
import type { Call } from '../runs/actions.ts';
import { pauseIfDeclined } from '../runs/holding.ts';
import {
  actionOf,
  conversationWait,
  emitRun,
  goBack,
  REPORT,
  type RunKind,
  runsOf,
  TEST_PRODUCT,
} from '../runs/runs.ts';
import { lifecycleActions } from './actions.ts';
import { otherChoices, renderPlan, showsPlan } from './plan-document.ts';
import { isSettled, milestonesJustEnded } from './progress.ts';

const LIFECYCLE = { kind: 'lifecycle' } as const;

export const lifecycleRun: RunKind<WithAcceptance> = {
  actions: lifecycleActions,
  events: {
    progress: {
      writes: [],
      holds: (state) => milestonesJustEnded(state).length > 0 || isSettled(state),
    },
  },
  inputs: ['idea'],
  before,
  show(state, value) {
    const plan = Plan.safeParse(value).data;
    return plan && renderPlan(state, plan);
  },
  choices: otherChoices,
  goesAhead: ({ settings }) => settings.autoApprove,
  ended(recorder, { run }) {
    if (run.fault) {
      const advice = 'Mend the graph, and start a new project.';
      tell(recorder, 'bloom', `The lifecycle graph cannot go on. ${run.fault} ${advice}`);
    } else if (recorder.state.plan.approved) {
      pauseIfDeclined(recorder, run);
    } else if (run.declined) {
      const text = `It is declined, and nothing will be built. ${howToTakeUp(recorder.state)}`;
      tell(recorder, 'product-owner', text);
    }
  },
};

const runs = runsOf(lifecycleRun);

/** From an idea to the final report. */
export const lifecycle = {
  next(state) {
    const { plan, conversation } = state;
    const run = state.runs.lifecycle;
    if (!run) return;
    if (run.node) return runs.next(state, LIFECYCLE);
    if (state.history.withdrawal) return;
    const isWanted = plan.approved
      ? !isWorkOver(state) || (featuresToLand(state).length > 0 && isOutdated(state))
      : run.declined && conversation.wishes.length > 0;
    const at = plan.approved
      ? run.graph.reentry
      : (run.path.findLast((name) => showsDraft(run, name)) ?? run.path.at(-1));
    if (isWanted) return (recorder) => emitRun(recorder, LIFECYCLE, resumeRun(run, at));
  },
  jobs: { node: { ...runs.jobs } },
  answers: {
    lifecycle(recorder, id, answer, question) {
      const { choice } = answer;
      if (choice !== 'tasks' && choice !== 'feature')
        return runs.answer(recorder, id, answer, question);
      return (
        changeSettings(recorder, [{ path: ['deliver'], value: choice }]) ??
        runs.answer(recorder, id, { ...answer, choice: 'yes' }, question)
      );
    },
  },
  on(recorder, { type, data }) {
    const { state } = recorder;
    // A plan's approval shows settings, so it is asked again with those that will hold.
    if (type === 'ProjectConfigured' && showsPlan(state)) withdrawQuestion(recorder, LIFECYCLE);
    // The job is shown the conversation, and so every change that was asked for up to now.
    const isDrafting = type === 'JobRequested' && data.purpose.kind === 'node' && data.provider;
    if (isDrafting && isPlanning(state)) takeWishes(recorder);
    // It may be just what a draft that kept failing was missing.
    const failed = { kind: 'node', item: 0 } as const;
    if (type === 'WishNoted' && questionFor(state, { kind: 'trouble', job: failed }))
      startOver(recorder, failed);
  },
} satisfies Process<WithAcceptance>;

const showsDraft = ({ graph }: Run, name: string) => 'show' in (graph.nodes[name] ?? {});

export const howToTakeUp = ({ id }: Work) =>
  `If you want it after all, say what to change, or run \`bloom resume ${id}\` to be asked again.`;

/** Puts the question that was declined to the owner once more. */
export function askAgain(recorder: Recorder<Work>): void {
  const run = recorder.state.runs.lifecycle;
  if (run?.declined && !recorder.state.plan.approved)
    emitRun(recorder, LIFECYCLE, resumeRun(run, run.path.at(-1)));
}

/** The step back to where the graph waits for the tasks, if it has such a place. */
function backToProgress(call: Call): Next<Work> {
  const { reentry, nodes } = call.run.graph;
  if (reentry && nodes[reentry]?.type === 'event_wait')
    return (recorder) => goBack(recorder, call, reentry, {});
}

/** The report waits for a feature to land. One that changes meanwhile goes through testing again. */
function awaitDelivery(state: WithAcceptance, call: Call): Next<WithAcceptance> {
  const features = featuresToLand(state);
  const isOffered = features.some(({ delivery }) => delivery);
  if (!state.plan.approved || features.length === 0 || !(isOffered || isWorkOver(state))) return;
  const back = (!isWorkOver(state) || isOutdated(state)) && backToProgress(call);
  return back || { wait: 'Waiting for the feature to land.' };
}

/** What the `testing` node waits for. */
function awaitAcceptance(state: WithAcceptance, call: Call): Next<WithAcceptance> {
  // A failure may take hours, and later milestones are not kept waiting for their own testing.
  const back = milestonesJustEnded(state).length > 0 && backToProgress(call);
  if (back) return back;
  const next = nextOfAcceptance(state);
  const awaitsTasks = call.run.channels.settled === true && !isSettled(state);
  return next ?? (awaitsTasks ? { wait: 'Waiting for the last tasks, to test them.' } : undefined);
}

function before(state: WithAcceptance, call: Call, node: GraphNode): Next<WithAcceptance> {
  const paused = obstacleTo(state, 'WritePrd');
  if (paused) return paused;
  const unopened = state.repos.find(({ location }) => !location)?.source.name;
  if (unopened)
    return waitingOn(state, { type: 'OpenRepo', purpose: { kind: 'repo', repo: unopened } });
  const recalling = memoryWait(state);
  if (recalling) return recalling;
  const base = mainBase(state);
  // Before the repo is read, and before the PRD's commit rules a fast-forward out.
  const behind = base && !state.plan.approved && !state.plan.prd && bringUpToDate(state, base);
  if (behind) return behind;

  if (actionOf(node) === TEST_PRODUCT) return awaitAcceptance(state, call);
  if (actionOf(node) === REPORT) return awaitDelivery(state, call);
  const { unheard, wishes } = state.conversation;
  if (node.type === 'agent' && unheard.length > 0) return conversationWait(state);
  if (node.type !== 'human') return;
  // What the owner asked for while a draft was being written is not in it, so it is revised first.
  if (wishes.length > 0 && node.show && isPlanning(state)) {
    return (recorder) => {
      withdrawQuestion(recorder, LIFECYCLE);
      runs.answer(recorder, LIFECYCLE, { choice: 'no', detail: takeWishes(recorder) });
    };
  }
  // A plan is shown with how the repo fares, so that its owner knows before approving.
  const preflight = base && showsPlan(state) ? runPreflight(state, base) : undefined;
  const isDeciding = state.decisions.draft && !questionFor(state, LIFECYCLE);
  return preflight ?? (isDeciding ? { wait: 'Waiting for a decision to be settled.' } : undefined);
}
