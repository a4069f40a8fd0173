import { hasEnded, type ProjectView } from '@bloom/contracts';
import { type Client, connect, findProject } from '../client/index.ts';
import { writeBack } from '../tasks/open-project.ts';
import { print, tell, UsageError } from '../terminal/index.ts';
import { projectStanding } from './describe.ts';

export async function pause(name: string | undefined, { all }: { all?: boolean }): Promise<void> {
  if (all && name !== undefined) throw new UsageError('Name a project or pass --all, not both.');
  const client = await connect();
  if (!all) {
    const project = await apply(client, 'pause', await findProject(client, { project: name }));
    return print(project, projectStanding(project));
  }
  const projects = await client.all('listProjects', {});
  const underWay = projects.filter(
    ({ status }) => !hasEnded(status) && status !== 'paused' && status !== 'archived',
  );
  const paused = await Promise.all(underWay.map((project) => apply(client, 'pause', project)));
  print(paused, paused.map(projectStanding).join('\n') || 'No project is under way.');
}

export async function resume(name: string | undefined): Promise<void> {
  const client = await connect();
  const project = await apply(client, 'resume', await findProject(client, { project: name }));
  print(project, projectStanding(project));
  if (project.planFile) tell('`bloom run` also takes in edits and settings, and shows progress.');
}

/** The write comes first, so that a broken plan file can never stand in the way of a pause. */
async function apply(client: Client, route: 'pause' | 'resume', project: ProjectView) {
  const { position } = await client.call(route, { id: project.id });
  await writeBack({ client, project }, position);
  return client.call('getProject', { id: project.id });
}
