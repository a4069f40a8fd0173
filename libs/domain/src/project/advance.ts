import { jobFor, pendingJobs, requestJob } from '../kernel/jobs.ts';
import type { Next } from '../kernel/process.ts';
import type { Recorder } from '../kernel/recorder.ts';
import { obstacleTo } from '../records/budget/budget.ts';
import { ask, askOnce, withdrawQuestions } from '../records/questions/questions.ts';
import type { ProjectProcess, ProjectState } from './state.ts';

/** A plan of tasks for people would otherwise flood the list, and the chats. */
const MAX_TODOS = 20;
const MORE_TODOS =
  'More is waiting for people than is listed here. `bloom list` shows what each task waits for.';

/** Has every process take its next steps, until each of them waits. */
export function advance(
  recorder: Recorder<ProjectState>,
  processes: readonly ProjectProcess[],
): void {
  const early = processes.filter((process) => !process.late);
  const late = processes.filter((process) => process.late);
  const todos = [...settle(recorder, early), ...settle(recorder, late)];
  const ofJobs = pendingJobs(recorder.state).flatMap(
    (job) => (job.needsPerson && job.waitsFor) || [],
  );
  listTodos(recorder, new Set([...ofJobs, ...todos]));
}

/** Gives what the processes then wait for a person to do. */
function settle(recorder: Recorder<ProjectState>, processes: ProjectProcess[]): string[] {
  let todos: string[] = [];
  recorder.settle(() => {
    todos = [];
    for (const process of processes) {
      process.prune?.(recorder);
      for (const item of process.items?.(recorder.state, () => recorder.state) ?? [undefined]) {
        recorder.settle(() => {
          const next = process.next?.(recorder.state, item);
          if (next && 'todo' in next && next.todo) todos.push(next.todo);
          take(recorder, next);
        });
      }
    }
  });
  return todos;
}

function take(recorder: Recorder<ProjectState>, next: Next<ProjectState>): void {
  if (!next) return;
  if (typeof next === 'function') return next(recorder);
  if ('ask' in next && next.ask) return askOnce(recorder, next.ask);
  if (!('job' in next) || jobFor(recorder.state, next.job.purpose)) return;
  const obstacle = obstacleTo(recorder.state, next.job.type, next.job.provider);
  if (obstacle) return take(recorder, obstacle);
  requestJob(recorder, next.job);
}

/** Keeps one to-do for each cause, however many tasks it holds up, and removes it once it is done. */
function listTodos(recorder: Recorder<ProjectState>, all: Set<string>): void {
  const listed = recorder.state.questions.open
    .map(({ text }) => text)
    .filter((text) => all.has(text));
  const wanted = new Set([...new Set([...listed, ...all])].slice(0, MAX_TODOS));
  if (all.size > MAX_TODOS) wanted.add(MORE_TODOS);
  withdrawQuestions(recorder, ({ type, text }) => type === 'todo' && !wanted.delete(text));
  for (const text of wanted) ask(recorder, { type: 'todo', text, purpose: { kind: 'todo' } });
}
