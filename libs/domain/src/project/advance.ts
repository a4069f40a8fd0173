import { jobFor, pendingJobs, requestJob } from '../kernel/jobs.ts';
import type { Next, Process } from '../kernel/process.ts';
import type { Recorder } from '../kernel/recorder.ts';
import { obstacleTo } from '../records/budget/obstacles.ts';
import { ask, askOnce, withdrawQuestions } from '../records/questions/questions.ts';
import type { ProjectState } from './state.ts';

/** Has every process take its next steps, until each of them waits. */
export function advance(
  recorder: Recorder<ProjectState>,
  processes: readonly Process<ProjectState>[],
): void {
  const todos = [false, true].flatMap((late) =>
    settle(
      recorder,
      processes.filter((process) => Boolean(process.late) === late),
    ),
  );
  const ofJobs = pendingJobs(recorder.state).flatMap(
    (job) => (job.needsPerson && job.waitsFor) || [],
  );
  listTodos(recorder, new Set([...todos, ...ofJobs]));
}

/** Gives what the processes then wait for a person to do. */
function settle(recorder: Recorder<ProjectState>, processes: Process<ProjectState>[]): string[] {
  let todos: string[] = [];
  recorder.settle(() => {
    todos = [];
    for (const process of processes) {
      process.prune?.(recorder);
      for (const item of process.items?.(recorder.state) ?? [undefined]) {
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
  if ('record' in next) return next.record(recorder);
  if ('ask' in next && next.ask) return askOnce(recorder, next.ask);
  if (!('job' in next) || jobFor(recorder.state, next.job.purpose)) return;
  const obstacle = obstacleTo(recorder.state, next.job.type, next.job.provider);
  if (obstacle) return take(recorder, obstacle);
  requestJob(recorder, next.job);
}

/** One entry for each, however many tasks or jobs it holds up, and for just as long as it does. */
function listTodos(recorder: Recorder<ProjectState>, wanted: Set<string>): void {
  withdrawQuestions(recorder, ({ type, text }) => type === 'todo' && !wanted.delete(text));
  for (const text of wanted) ask(recorder, { type: 'todo', text, purpose: { kind: 'todo' } });
}
