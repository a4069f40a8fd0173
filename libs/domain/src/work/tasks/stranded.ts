import type { Process } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { oneLine, paragraphs, some } from '../../kernel/wording.ts';
import { withdrawQuestions } from '../../records/questions/questions.ts';
import { cancelTask, resetTask } from './endings.ts';
import { allTasks, type Task, taskOf, type WithTasks } from './state.ts';

const dependentsOf = (state: WithTasks, id: string) =>
  allTasks(state).filter(({ phase, spec }) => phase === 'waiting' && spec.dependsOn.includes(id));

/** Tasks that depend on a cancelled one would wait for ever, so the owner says what becomes of them. */
export const stranded = {
  prune: (recorder) =>
    withdrawQuestions(recorder, ({ purpose }) => {
      if (purpose.kind !== 'stranded') return false;
      const { state } = recorder;
      const { phase } = taskOf(state, purpose.cancelled);
      return phase !== 'cancelled' || dependentsOf(state, purpose.cancelled).length === 0;
    }),
  items: (state) => allTasks(state).filter(({ phase }) => phase === 'cancelled'),
  next(state, { spec: { id, title } }) {
    const waiting = dependentsOf(state, id).map(({ spec }) => spec.id);
    if (waiting.length === 0) return;
    const text = paragraphs(
      `${id} (${oneLine(title)}) is cancelled, and ${some(waiting, 20)} cannot start without it.`,
      `Answer "restore" to queue ${id} again, "go on" to do without it, or "cancel" to give up all that depends on it.`,
    );
    const choices = ['restore', 'go on', 'cancel'];
    return { ask: { type: 'choice', choices, text, purpose: { kind: 'stranded', cancelled: id } } };
  },
  answers: {
    stranded(recorder, { cancelled }, { choice }) {
      if (choice === 'restore') return resetTask(recorder, cancelled);
      return (choice === 'cancel' ? cancelDependents : dropDependency)(recorder, cancelled);
    },
  },
} satisfies Process<WithTasks, Task>;

function cancelDependents(recorder: Recorder<WithTasks>, id: string): void {
  const dependents = dependentsOf(recorder.state, id).map(({ spec }) => spec.id);
  for (const each of dependents) cancelTask(recorder, each);
  for (const each of dependents) cancelDependents(recorder, each);
}

/** Its dependents still come after whatever it came after. */
function dropDependency(recorder: Recorder<WithTasks>, id: string): void {
  const { dependsOn: earlier } = taskOf(recorder.state, id).spec;
  const tasks = dependentsOf(recorder.state, id).map(({ spec }) => ({
    ...spec,
    dependsOn: [...new Set(spec.dependsOn.flatMap((each) => (each === id ? earlier : each)))],
  }));
  recorder.emit('TasksPlanned', { tasks });
  for (const { id: task } of tasks) {
    const text = `${id}, which this was planned to follow, was cancelled. Its work is not there.`;
    recorder.emit('NoteAdded', { task, text, author: 'bloom' });
  }
}
