import type { JobType, TaskStage } from '@bloom/contracts';
import { clearFailures, jobFor } from '../../kernel/jobs.ts';
import type { Answer, Next, Process } from '../../kernel/process.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import {
  askAboutFailure,
  awaitingAnswer,
  questionHolding,
} from '../../records/questions/questions.ts';
import { changeOf, queueWait } from '../delivery/state.ts';
import { revert } from '../history/reverts.ts';
import type { Work } from '../history/state.ts';
import { editPlan } from '../tasks/edits.ts';
import { giveUp, refuseWork, sendBack } from '../tasks/endings.ts';
import { needsRepo, type Route, routeOf } from '../tasks/route.ts';
import {
  isAwaitingSignOff,
  isOver,
  purposeOf,
  type Task,
  taskOf,
  tasksUnderWay,
} from '../tasks/state.ts';
import { askAboutBlocked } from '../tasks/stranded.ts';
import { reasonOf, waitingOn } from '../tasks/waiting.ts';
import { answerCheckpoint, takeLanding, takeReturn } from './merging.ts';
import { jobOf, type Stage, type TaskContext } from './stage.ts';
import {
  assignment,
  byRank,
  dependencyWait,
  readyTasks,
  start,
  type StartRule,
} from './starting.ts';
import { answerTaskPermission } from './working.ts';

/** What is given to the tasks where the project is put together. */
export interface TaskRules<State, T extends Task> {
  stages: Stage<State, T>[];
  startRules: StartRule<State>[];
  contextOf: (state: State, task: T) => TaskContext;
}

/** A task's whole way: it waits to start, and then goes through the stages. */
export function tasksWith<T extends Task, State extends Work<T>>(rules: TaskRules<State, T>) {
  const taskIn = (state: State, id: string) => taskOf<T>(state, id);

  function stageOf(state: State, task: T) {
    const route = routeOf(state, task);
    for (const stage of rules.stages) {
      const next = stage.next(state, task, route);
      if (next) return { stage, next };
    }
    throw new Error(`No stage takes ${task.spec.id}`);
  }

  function next(state: State, id: string): Next<State> {
    const task = taskIn(state, id);
    const [job, offered] = [jobFor(state, purposeOf(task)), changeOf(state, id)];
    const route = routeOf(state, task);
    // Even if the task has been stopped since its turn.
    if (!task.imported && route && !job && !offered) return jobOf(task, 'ImportWork');
    if (isOver(task)) return;
    if (task.phase === 'blocked') return askAboutBlocked(state, task);
    const question = questionHolding(state, id);
    if (question) return { wait: awaitingAnswer(question) };
    if (offered?.recalled)
      return { wait: 'Waiting for the merge queue to give its earlier change back.' };
    if (offered) return queueWait(offered);
    const isQueued = job?.type === 'RunTurn' && !task.begun && !task.byHand;
    if (job) return { job, ...(isQueued && { wait: 'Waiting for an agent slot on a runner.' }) };
    if (task.phase === 'active') return repoWait(state, task, route) ?? stageOf(state, task).next;

    // A task that was reset waits for its old workspace to be cleared, so that it never has two.
    const clearing = jobFor(state, { kind: 'tidy', task: id });
    let waits: Next<State> =
      dependencyWait(state, task) ??
      (clearing && waitingOn(state, clearing)) ??
      repoWait(state, task, route) ??
      assignment(state, task, (other) => isWithOthers(state, other));
    for (const rule of rules.startRules) waits ??= rule(state, task);
    return waits ?? start(state, task, route);
  }

  const isWithOthers = (state: State, task: Task) =>
    isAwaitingSignOff(state, task) || 'todo' in (next(state, task.spec.id) ?? {});

  const jobOfType = (type: JobType) =>
    sure(rules.stages.find(({ jobs }) => jobs?.[type])?.jobs?.[type], `stage for ${type}`);

  function answerSignOff(
    recorder: Recorder<State>,
    { task: id }: { task: string },
    answer: Answer,
  ) {
    if (['no', ''].includes(answer.choice)) return refuseWork(recorder, id, answer);
    const task = taskIn(recorder.state, id);
    const { signOff } = stageOf(recorder.state, task).stage;
    if (signOff) signOff(recorder, task, answer);
    else recorder.emit('WorkSignedOff', { task: id, by: answer.by });
  }

  const underWay = {
    items: (state) => byRank(state, tasksUnderWay(state)).map(({ spec }) => spec.id),
    next,
    jobs: {
      task: {
        order(state, { task: id }, type) {
          const task = taskIn(state, id);
          return jobOfType(type).order(state, task, rules.contextOf(state, task), type);
        },
        result: (recorder, { task }, job) =>
          jobOfType(job.type).result(recorder, task, job as never),
        failure(recorder, purpose, { type, kind, message, why }) {
          if (type === 'ImportWork') return askAboutFailure(recorder, purpose, why);
          const { task } = purpose;
          clearFailures(recorder, purpose);
          if (taskOf(recorder.state, task).phase !== 'active') return;
          if (type !== 'RunTurn' || kind !== 'work') return giveUp(recorder, task, why);
          sendBack(recorder, task, { reason: 'failed', text: message }, 'attempt');
        },
      },
    },
    answers: {
      checkpoint: answerCheckpoint,
      permission: answerTaskPermission,
      sign_off: answerSignOff,
      sign_off_reason: answerSignOff,
    },
    commands: { EditPlan: editPlan, RevertTask: revert },
    on(recorder, { type, data }, before) {
      if (type !== 'ChangeLanded' && type !== 'ChangeReturned') return;
      const offered = sure(before.delivery.changes[data.change], 'such change');
      if (type === 'ChangeLanded') takeLanding(recorder, offered, data);
      else takeReturn(recorder, offered, data);
    },
  } satisfies Process<State, string>;

  return {
    underWay,
    /** A process of its own, so that work under way is served first. */
    ready: { items: readyTasks, next } satisfies Process<State, string>,
    /** Null for a task that is moving or over. */
    waitOf: (state: State, task: Task) =>
      isOver(task) ? null : reasonOf(state, next(state, task.spec.id)),
    stageOf: (state: State, task: T): TaskStage =>
      isAwaitingSignOff(state, task) ? 'awaiting_client' : stageOf(state, task).stage.shows,
  };
}

function repoWait(state: Work, { spec }: Task, route: Route | undefined): Next<Work> {
  if (route || !needsRepo(spec)) return;
  const opening = jobFor(state, { kind: 'repo', repo: spec.repo ?? '' });
  return { wait: opening?.waitsFor ?? `Waiting for the repo ${spec.repo} to be opened.` };
}
