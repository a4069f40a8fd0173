import { standsStill } from '@bloom/contracts';
import { standing } from '../tasks/describe.ts';
import { EXIT, print } from '../terminal/index.ts';
import { OpenWorkspace } from './open.ts';

export async function rename(named: string, name: string): Promise<void> {
  const opened = await OpenWorkspace.named(named);
  await opened.client.call('renameWorkspace', { ...opened.path, body: { name } });
  print(await opened.read(), `It is now called ${opened.view.name}.`);
}

export async function merge(
  named: string,
  { wait, reviewed }: { wait?: boolean; reviewed?: string },
): Promise<void> {
  const opened = await OpenWorkspace.named(named);
  const { client, path } = opened;
  await client.call('mergeWorkspace', { ...path, body: { reviewed } });
  const { name, target, task: id } = await opened.read();
  const readTask = () => client.call('getTask', { id: path.id, task: id ?? '' });
  if (!wait) {
    const follow = `\`bloom show ${id} --project ${path.id}\` follows it.`;
    return print(opened.view, `${name} is on its way to ${target}, as the task ${id}. ${follow}`);
  }

  const readQuestion = async () =>
    (await client.all('listQuestions', path)).find((open) => open.task === id);
  // The project needs nobody while any of its other work goes on.
  const stuck = async () =>
    Boolean(await readQuestion()) || standsStill(await client.call('getProject', path));
  const atRest = async () => ['done', 'cancelled', 'blocked'].includes((await readTask()).status);
  await opened.until(async () => (await atRest()) || stuck());
  const task = await readTask();
  const view = await opened.read();
  if (task.status === 'done') {
    const landed =
      task.commit && `${name} is merged into ${target}, as ${task.commit.slice(0, 12)}.`;
    return print(view, landed ?? `${name} has nothing that ${target} lacks.`);
  }
  const question = await readQuestion();
  const asked =
    question && `${question.text}\n\n\`bloom answer ${question.id} "…"\` lets it go on.`;
  print(view, asked ?? standing(task));
  process.exitCode = task.status === 'cancelled' ? EXIT.failed : EXIT.needsPerson;
}
