import { jobFor } from '../../kernel/jobs.ts';
import { isBaseReady } from '../bases/red.ts';
import { decisionInDoubt } from '../decisions/binding.ts';
import { changeOf } from '../delivery/state.ts';
import { questionHolding } from '../questions/asking.ts';
import { mayStart } from '../starting.ts';
import { findRepo, type ProjectRecorder, type ProjectState } from '../state.ts';
import { assignTasks, candidatesFor } from '../team/assigning.ts';
import { finishTask } from './endings.ts';
import { engineerOf } from './engineer.ts';
import { askCheckpoint } from './escalation.ts';
import { pathsOverlap } from './paths.ts';
import { advanceTask } from './pipeline.ts';
import { isCarrier, routeOf } from './route.ts';
import { rivalOf, seatsTaken } from './seats.ts';
import { allTasks, type Task, unmetDependencies } from './state.ts';
import { stepOf } from './steps.ts';

const jobOf = (state: ProjectState, { spec }: Task) =>
  jobFor(state, { kind: 'task', task: spec.id });

const sharePaths = ({ spec: a }: Task, { spec: b }: Task) =>
  a.repo === b.repo && pathsOverlap(a.paths, b.paths);

/** The one rule that starts tasks, whatever they came from. Work under way is served first. */
export function advanceTasks(recorder: ProjectRecorder): void {
  const { rank } = recorder.state.tasks;
  const byRank = (a: Task, b: Task) => (rank[b.spec.id] ?? 0) - (rank[a.spec.id] ?? 0);
  const before = recorder.events.length;
  const tasks = allTasks(recorder.state);

  const underWay = tasks.filter(({ phase, imported }) => phase === 'active' || !imported);
  for (const task of underWay.sort(byRank)) advanceTask(recorder, task.spec.id);
  // Whatever that changed is seen on the next pass.
  if (recorder.events.length > before) return;

  const active = tasks.filter(({ phase }) => phase === 'active');
  const ready = tasks
    .filter((task) => task.phase === 'waiting' && isReady(recorder.state, task))
    .sort(byRank);

  assignTasks(recorder, ready);
  if (recorder.events.length > before) return;

  for (const task of ready.filter(({ spec }) => spec.doneBy !== 'agent')) {
    if (recorder.state.paused) break;
    const onward = task.spec.mergeInto ?? findRepo(recorder.state, task.spec.repo)?.github;
    if (isCarrier(task.spec) && onward)
      recorder.emit('TaskStarted', { task: task.spec.id, agent: null });
    else if (task.spec.doneBy === 'group') finishTask(recorder, task.spec.id, 'nothing_to_merge');
    else askCheckpoint(recorder, task);
  }
  // A task between two of its turns is importing, and will want its seat back.
  const returning = active.filter(
    (task) => task.agent && !task.progress.handedIn && stepOf(recorder.state, task) === 'import',
  );
  if (seatsTaken(recorder.state) + returning.length >= recorder.state.settings.maxAgents) return;

  let overlapping: Task | undefined;
  for (const task of ready) {
    if (!mayBegin(recorder, task, active)) continue;
    if (!active.some((other) => sharePaths(task, other))) return begin(recorder, task);
    overlapping ??= task;
  }
  if (overlapping) begin(recorder, overlapping);
}

/** A task that was reset waits for its old jobs and change to end, so it never has two. */
function isReady(state: ProjectState, task: Task): boolean {
  const { id } = task.spec;
  if (unmetDependencies(state, task).length > 0 || questionHolding(state, id)) return false;
  return !changeOf(state, id) && !jobOf(state, task) && !jobFor(state, { kind: 'tidy', task: id });
}

function mayBegin(recorder: ProjectRecorder, task: Task, active: readonly Task[]): boolean {
  const { state } = recorder;
  const engineer = task.spec.doneBy === 'agent' && engineerOf(state, task);
  if (!engineer || candidatesFor(state, task).length > 0 || rivalOf(state, task, active))
    return false;
  const route = routeOf(state, task);
  if (task.spec.repo !== undefined && !route) return false;
  if (decisionInDoubt(state, task)) return false;
  // Its branch is named after its issue.
  if (route?.pulled && !task.github.issue) return false;
  if (!mayStart(recorder, 'RunTurn', engineer.provider)) return false;
  return !route || !engineer.steps.includes('cut') || isBaseReady(recorder, task);
}

function begin(recorder: ProjectRecorder, task: Task): void {
  const agent = engineerOf(recorder.state, task)?.name ?? null;
  recorder.emit('TaskStarted', { task: task.spec.id, agent });
}
