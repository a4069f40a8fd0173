import type { TaskView } from '@bloom/contracts';
import type { Client, ProjectChoice } from '../client/index.ts';
import { projectLabel, projectStanding } from '../projects/describe.ts';
import { print, UsageError } from '../terminal/index.ts';
import { standing } from './describe.ts';
import { openProject, ownTask, readTask, writeBack } from './open-project.ts';

type Write = (
  client: Client,
  target: { id: string; task: string },
) => Promise<{ position: number }>;

/** Applies one write, and gives the task as it then stands: what happened, not what was asked. */
async function change(named: string | undefined, choice: ProjectChoice, write: Write) {
  const opened = await openProject(choice);
  const { id } = await readTask(opened, named);
  const { position } = await write(opened.client, { id: opened.project.id, task: id });
  await writeBack(opened, position);
  return { opened, task: await readTask(opened, id) };
}

const report = ({ task }: { task: TaskView }) => print(task, standing(task));

export async function assign(named: string, agent: string, choice: ProjectChoice) {
  const { task } = await change(named, choice, (client, target) =>
    client.call('assignTask', { ...target, body: { agent } }),
  );
  print(task, `Assigned to ${agent}. ${standing(task)}`);
}

export async function done(
  named: string | undefined,
  options: ProjectChoice & { summary?: string },
) {
  const { task } = await change(named, options, (client, target) =>
    client.call('finishTask', { ...target, body: { summary: options.summary } }),
  );
  const next = ownTask()
    ? 'Handed in. Finish your turn: Bloom then commits, verifies and reviews the work.'
    : `Handed in; it is done once it is delivered. ${standing(task)}`;
  print(task, task.status === 'done' ? standing(task) : next);
}

export function block(named: string, words: string[], choice: ProjectChoice) {
  const body = { reason: words.join(' ').trim() || undefined };
  return change(named, choice, (client, target) =>
    client.call('blockTask', { ...target, body }),
  ).then(report);
}

export async function note(named: string, words: string[], choice: ProjectChoice) {
  const { task } = await change(named, choice, (client, target) =>
    client.call('addNote', { ...target, body: { text: words.join(' ') } }),
  );
  print(task, `Noted on ${task.id}.`);
}

export const reset = (named: string, choice: ProjectChoice) =>
  change(named, choice, (client, target) => client.call('resetTask', target)).then(report);

export const cancel = (named: string, choice: ProjectChoice) =>
  change(named, choice, (client, target) => client.call('cancelTask', target)).then(report);

export function revert(named: string | undefined, options: ProjectChoice & { all?: boolean }) {
  if (named !== undefined && !options.all) return revertTask(named, options);
  if (named === undefined && options.all) return revertProject(options);
  throw new UsageError('Either name a task, or pass --all to revert the whole project.');
}

/** It must be named, since a folder's project changes as others start and end. */
async function revertProject(choice: ProjectChoice) {
  if (choice.project === undefined && choice.file === undefined)
    throw new UsageError('Say which project to revert, with --project.');
  const opened = await openProject(choice);
  const { id } = opened.project;
  const { position } = await opened.client.call('revertProject', { id });
  await writeBack(opened, position);
  const project = await opened.client.call('getProject', { id });
  const lines = [
    `Reverting all of ${projectLabel(project)}.`,
    project.waitingFor,
    `\`bloom status ${id} --wait\` follows it.`,
  ];
  print(
    project,
    project.status === 'reverted' ? projectStanding(project) : lines.filter(Boolean).join(' '),
  );
}

async function revertTask(named: string, choice: ProjectChoice) {
  const { opened, task } = await change(named, choice, (client, target) =>
    client.call('revertTask', target),
  );
  // An earlier revert that was cancelled has the plain name, so the newest is meant.
  const name = `revert-${task.id}`;
  const all = await opened.client.all('listTasks', { id: opened.project.id });
  const newest = all.findLast(({ id }) => id.replace(/-\d+$/, '') === name);
  const undoing = await readTask(opened, newest?.id ?? name);
  const lines = [
    `Reverting ${task.id}. ${standing(undoing)}`,
    ...undoing.notes.map(({ text }) => text),
  ];
  print(undoing, lines.join('\n'));
}
