import { jobFor } from '../../jobs.ts';
import { isBaseReady } from '../bases/red.ts';
import { decisionInDoubt } from '../decisions/binding.ts';
import { changeOf } from '../delivery/state.ts';
import { questionHolding } from '../questions/asking.ts';
import { mayStart } from '../starting.ts';
import { findRepo, type ProjectDecision, type ProjectState } from '../state.ts';
import { assignTasks, candidatesFor } from '../team/assigning.ts';
import { finishTask } from './endings.ts';
import { askCheckpoint } from './escalation.ts';
import { pathsOverlap } from './paths.ts';
import { advanceTask } from './pipeline.ts';
import { engineerOf } from './engineer.ts';
import { isCarrier, routeOf } from './route.ts';
import { stepOf } from './steps.ts';
import { allTasks, type Task, unmetDependencies } from './state.ts';
import { rivalOf, seatsTaken } from './seats.ts';

const jobOf = (state: ProjectState, { spec }: Task) =>
  jobFor(state, { kind: 'task', task: spec.id });

const sharePaths = ({ spec: a }: Task, { spec: b }: Task) =>
  a.repo === b.repo && pathsOverlap(a.paths, b.paths);

/** The one rule that starts tasks, whatever they came from. Work under way is served first. */
export function advanceTasks(decision: ProjectDecision): void {
  const { rank } = decision.state.tasks;
  const byRank = (a: Task, b: Task) => (rank[b.spec.id] ?? 0) - (rank[a.spec.id] ?? 0);
  const before = decision.events.length;
  const tasks = allTasks(decision.state);

  const underWay = tasks.filter(({ phase, imported }) => phase === 'active' || !imported);
  for (const task of underWay.sort(byRank)) advanceTask(decision, task.spec.id);
  // Whatever that changed is seen on the next pass.
  if (decision.events.length > before) return;

  const active = tasks.filter(({ phase }) => phase === 'active');
  const ready = tasks
    .filter((task) => task.phase === 'waiting' && isReady(decision.state, task))
    .sort(byRank);

  assignTasks(decision, ready);
  if (decision.events.length > before) return;

  for (const task of ready.filter(({ spec }) => spec.doneBy !== 'agent')) {
    if (decision.state.paused) break;
    const onward = task.spec.mergeInto ?? findRepo(decision.state, task.spec.repo)?.github;
    if (isCarrier(task.spec) && onward)
      decision.emit('TaskStarted', { task: task.spec.id, agent: null });
    else if (task.spec.doneBy === 'group') finishTask(decision, task.spec.id, 'nothing_to_merge');
    else askCheckpoint(decision, task);
  }
  // A task between two of its turns is importing, and will want its seat back.
  const returning = active.filter(
    (task) => task.agent && !task.progress.handedIn && stepOf(decision.state, task) === 'import',
  );
  if (seatsTaken(decision.state) + returning.length >= decision.state.settings.maxAgents) return;

  let overlapping: Task | undefined;
  for (const task of ready) {
    if (!mayBegin(decision, task, active)) continue;
    if (!active.some((other) => sharePaths(task, other))) return begin(decision, task);
    overlapping ??= task;
  }
  if (overlapping) begin(decision, overlapping);
}

/** A task that was reset waits for its old jobs and change to end, so it never has two. */
function isReady(state: ProjectState, task: Task): boolean {
  const { id } = task.spec;
  if (unmetDependencies(state, task).length > 0 || questionHolding(state, id)) return false;
  return !changeOf(state, id) && !jobOf(state, task) && !jobFor(state, { kind: 'tidy', task: id });
}

function mayBegin(decision: ProjectDecision, task: Task, active: readonly Task[]): boolean {
  const { state } = decision;
  const engineer = task.spec.doneBy === 'agent' && engineerOf(state, task);
  if (!engineer || candidatesFor(state, task).length > 0 || rivalOf(state, task, active))
    return false;
  const route = routeOf(state, task);
  if (task.spec.repo !== undefined && !route) return false;
  if (decisionInDoubt(state, task)) return false;
  // Its branch is named after its issue.
  if (route?.pulled && !task.github.issue) return false;
  if (!mayStart(decision, 'RunTurn', engineer.provider)) return false;
  return !route || !engineer.steps.includes('cut') || isBaseReady(decision, task);
}

function begin(decision: ProjectDecision, task: Task): void {
  const agent = engineerOf(decision.state, task)?.name ?? null;
  decision.emit('TaskStarted', { task: task.spec.id, agent });
}
