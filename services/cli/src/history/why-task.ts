import type { LandingView, TaskView } from '@bloom/contracts';
import type { ProjectChoice } from '../client/index.ts';
import { stateOf } from '../progress/board.ts';
import { openProject, readTask } from '../tasks/open-project.ts';
import { print } from '../terminal/index.ts';
import { chainOf } from './chain.ts';
import { sections, shortCommit, wrap } from './layout.ts';
import { localTime } from './times.ts';
import { describeWaits, firstToMove, type Wait, waitsOf } from './waits.ts';

export async function whyTask(name: string, choice: ProjectChoice): Promise<void> {
  const opened = await openProject(choice);
  const { client, project } = opened;
  const { id } = project;
  const task = await readTask(opened, name);
  const [tasks, landings, replacements] = await Promise.all([
    client.all('listTasks', { id }),
    client.all('listLandings', { id, query: { task: task.id } }),
    client.all('listDecisions', { id }),
  ]);
  const waits = waitsOf(task, tasks);
  const waitsFor = waits.map(({ task: { id, title, status, stage, waitingFor }, neededBy }) => ({
    id,
    title,
    status,
    stage,
    waitingFor,
    neededBy,
  }));

  print({ task, waitsFor, landings }, () => {
    const landing = landings.at(-1);
    const parts = [
      wrap(verdictOn(task, waits, landing)).join('\n'),
      describeWaits(waits),
      adviceOn(waits),
    ];
    if (landing) {
      const before = landings
        .slice(0, -1)
        .map(
          ({ commit, target, at }) =>
            `Before that, ${shortCommit(commit)} landed on ${target}, ${localTime(at)}.`,
        );
      const verified =
        task.status === 'done' &&
        task.verification &&
        `Its last verify: ${task.verification.outcome}.`;
      parts.push(sections(chainOf({ landing, project, replacements }, [...before, verified])));
    }
    return parts.filter(Boolean).join('\n\n');
  });
}

function verdictOn(task: TaskView, waits: readonly Wait[], landing?: LandingView): string {
  const { id, status, spec, waitingFor, summary, revertedBy } = task;
  if (revertedBy) return `${id} is reverted: ${revertedBy} took its change out again.`;
  if (status === 'done' && landing) return `${id} is done, and merged into ${landing.target}.`;
  if (status === 'done' && spec.doneBy === 'group')
    return `${id} is done, because all its parts are.`;
  if (status === 'done') return `${id} is done, and Bloom merged nothing for it. ${summary}`;
  if (status === 'cancelled') return `${id} was cancelled. \`bloom reset ${id}\` queues it again.`;
  if (waits.length > 0) return `${id} cannot start until these are done:`;
  return `${id} is ${stateOf(task)}. ${waitingFor ?? 'Nothing holds it up.'}`;
}

function adviceOn(waits: readonly Wait[]): string {
  const ends = firstToMove(waits);
  const stopped = ends.filter(({ status }) => status === 'blocked' || status === 'cancelled');
  const names = (tasks: TaskView[]) => tasks.map(({ id }) => id).join(', ');
  if (stopped.length > 0)
    return wrap(`It will not start until a person sees to ${names(stopped)}.`).join('\n');
  return waits.length > ends.length ? wrap(`First to move: ${names(ends)}.`).join('\n') : '';
}
