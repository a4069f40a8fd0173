import { existsSync } from 'node:fs';
import type { ProjectView, TaskView } from '@bloom/contracts';
import { nearest } from '@bloom/settings';
import {
  ApiError,
  type Client,
  connect,
  findProject,
  NoProjectError,
  type ProjectChoice,
} from '../client/index.ts';
import { type Synced, syncPlanFile } from '../plans/sync.ts';
import { CliError, UsageError, warn } from '../terminal/index.ts';

export interface OpenProject {
  client: Client;
  project: ProjectView;
  /** As they were at opening, where that had to read them. */
  tasks?: TaskView[];
}

/** The task of the agent that is running this command, if one is. */
export const ownTask = () => process.env.BLOOM_TASK_ID || undefined;

/** The project that a command means, with the edits of its plan file taken in. Starts no work. */
export async function openProject(choice: ProjectChoice): Promise<OpenProject> {
  const client = await connect();
  let project: ProjectView;
  try {
    project = await findProject(client, choice);
  } catch (error) {
    if (!(error instanceof NoProjectError && error.planFile)) throw error;
    return { client, ...(await syncPlanFile(client, error.planFile)) };
  }
  return { client, project, ...(await keepInStep({ client, project })) };
}

/** Writes what the command changed, up to `position`, back to the project's plan file. */
export async function writeBack(opened: OpenProject, position = 0): Promise<void> {
  opened.client.include(position);
  await keepInStep(opened);
}

/** A slip in the file must not keep anyone from seeing or stopping the work. */
async function keepInStep({ client, project }: OpenProject): Promise<Synced | undefined> {
  if (!hasPlanFileHere(project)) return;
  const known = { project, tasks: await client.all('listTasks', { id: project.id }) };
  try {
    return await syncPlanFile(client, project.planFile, { known });
  } catch (error) {
    if (known.tasks.length === 0) throw error;
    const { message } = error as Error;
    if (message !== complaint) warn(`${message}\nThese are the tasks as they were last read.`);
    complaint = message;
    return known;
  }
}

let complaint = '';

/** Plan files are read-only to agents. */
function hasPlanFileHere(project: ProjectView): project is ProjectView & { planFile: string } {
  return !ownTask() && project.planFile !== null && existsSync(project.planFile);
}

export async function readTask(
  { client, project }: OpenProject,
  named?: string,
): Promise<TaskView> {
  const task = named ?? ownTask();
  if (!task) throw new UsageError('Name a task. `bloom list` shows them.');
  // A URL would take "." and ".." for steps along its path.
  if (!/^\.+$/.test(task)) {
    try {
      return await client.call('getTask', { id: project.id, task });
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
    }
  }
  const ids = (await client.all('listTasks', { id: project.id })).map(({ id }) => id);
  const meant = nearest(task, ids);
  const hint = meant ? `Did you mean "${meant}"?` : '`bloom list` shows its tasks.';
  throw new CliError(`${project.name} has no task "${task}". ${hint}`);
}
