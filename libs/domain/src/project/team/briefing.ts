import { token } from '@bloom/contracts';
import { bullets, code, oneLine, paragraphs } from '../../kernel/wording.ts';
import { decisionsFor, type OnRecord } from '../decisions/binding.ts';
import { reviewersFor } from '../github/gate.ts';
import { post } from '../github/issues.ts';
import { openPull } from '../github/state.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { allTasks, isOver, type Task } from '../tasks/state.ts';
import { isPerson } from './people.ts';

function involvesPerson(state: ProjectState, task: Task): boolean {
  if (task.assignedTo && isPerson(state.settings, task.assignedTo)) return true;
  return Boolean(openPull(task)?.author) || reviewersFor(state, task).length > 0;
}

const describe = ({ title, path, decision }: OnRecord) =>
  `**${oneLine(title)}**${path ? ` (${code(path)})` : ''}: ${oneLine(decision)}`;

/** Agents and models get a task's decisions in their prompt. People get them on GitHub. */
export function briefPeople(recorder: ProjectRecorder): void {
  const { state } = recorder;
  for (const task of allTasks(state)) {
    const place = openPull(task) ?? task.github.issue;
    if (!place || isOver(task) || !involvesPerson(state, task)) continue;
    const binding = decisionsFor(state, task);
    if (binding.length === 0) continue;
    const keys = binding.map(({ key }) => key).sort();
    post(recorder, task.spec.id, {
      key: `decisions-${place.number}-${token(keys.join())}`,
      body: paragraphs('### Decisions that bind this work', bullets(binding.map(describe))),
    });
  }
}
