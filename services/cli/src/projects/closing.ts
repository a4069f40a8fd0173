import type { ProjectView, TaskView, WorkspaceView } from '@bloom/contracts';
import { connect, findProject } from '../client/index.ts';
import { writeBack } from '../tasks/open-project.ts';
import {
  atTerminal,
  CliError,
  confirm,
  oneLine,
  print,
  tell,
  UsageError,
} from '../terminal/index.ts';

export async function archive(name: string): Promise<void> {
  const client = await connect();
  const project = await findProject(client, { project: name });
  const { id } = project;
  const { position } = await client.call('archive', { id });
  await writeBack({ client, project }, position);
  print(
    await client.call('getProject', { id }),
    `${project.name} is archived. Nothing is lost, and \`bloom resume ${id}\` brings it back.`,
  );
}

export async function deleteProject(name: string, { yes }: { yes?: boolean }): Promise<void> {
  const client = await connect();
  const project = await findProject(client, { project: name });
  const { id } = project;
  const tasks = await client.all('listTasks', { id });
  const left = leftBehind(project, tasks, await client.all('listWorkspaces', { id }));
  const warning = describeLoss(project, left);
  if (!yes && !atTerminal())
    throw new UsageError(`${warning}\n\nPass --yes to delete it, or use \`bloom archive\`.`);
  tell(warning);
  if (!yes && !(await confirm(`Delete ${project.name}?`)))
    throw new CliError('Nothing was deleted.');

  const { position } = await client.call('deleteProject', { id });
  print({ id, name: project.name, position, ...left }, `${project.name} is deleted.`);
}

function leftBehind(
  { repos, planFile }: ProjectView,
  tasks: TaskView[],
  workspaces: WorkspaceView[],
) {
  const isOpen = ({ pullRequest }: TaskView) => pullRequest?.state === 'open';
  const unmerged = tasks
    .filter((task) => task.status !== 'done' && (task.attempts > 0 || isOpen(task)))
    .map((task) => {
      const pullRequest = isOpen(task) ? (task.pullRequest?.url ?? null) : null;
      return { task: task.id, status: task.status, branch: task.branch, pullRequest };
    });
  const paths = [
    ...repos.map(({ path }) => path),
    planFile,
    ...tasks.map(({ workspace }) => workspace),
    ...workspaces.map(({ path }) => path),
  ];
  return { unmerged, onDisk: [...new Set(paths.filter((path) => path !== null))] };
}

function describeLoss(
  { id, name }: ProjectView,
  { unmerged, onDisk }: ReturnType<typeof leftBehind>,
): string {
  const list = (title: string, items: string[]) =>
    items.length > 0 ? [[title, ...items.map(oneLine)].join('\n  ')] : [];
  const work = unmerged.map(({ task, status, branch, pullRequest }) =>
    [`${task} (${status})`, branch && `on ${branch}`, pullRequest].filter(Boolean).join(' '),
  );
  return [
    `Deleting ${name} (${id}) removes its conversation, plan, history and transcripts for good.\n\`bloom why\` can then no longer explain its code.`,
    ...list('This work is not merged. It stays where it is, and nothing will merge it:', work),
    ...list('These stay on disk:', onDisk),
  ].join('\n\n');
}
