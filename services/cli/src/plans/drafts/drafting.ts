import { existsSync } from 'node:fs';
import type { Draft, DraftUpload, ProjectView, Remark } from '@bloom/contracts';
import { Text } from '@bloom/contracts';
import { ApiError, type Client, connect } from '../../client/index.ts';
import { showingSteps } from '../../progress/steps.ts';
import { until } from '../../projects/until.ts';
import { CliError, tell, UsageError, warn } from '../../terminal/index.ts';
import { withLock } from '../memory.ts';
import type { FileOption } from '../place.ts';
import { runsInFolder } from '../folder-tasks.ts';
import { surroundingsOf } from '../reading.ts';
import { projectFor, setUpProject } from '../set-up.ts';

export interface DraftOptions extends FileOption {
  message?: string;
  yes?: boolean;
  dryRun?: boolean;
}

/** A project that is ready to have its files drafted. */
export interface Drafting {
  client: Client;
  project: ProjectView;
  planFile: string;
}

/** The Product Owner gets to read every repo of the root, and the plan's own, since a plan may use any. */
export async function openDrafting(planFile: string): Promise<Drafting> {
  const { config, ownRepo } = await surroundingsOf(planFile);
  config.warnings.forEach(tell);
  const client = await connect();
  const repos = config.repos.filter(({ path }) => existsSync(path));
  const own = ownRepo && !repos.includes(ownRepo) ? [ownRepo] : [];
  const project = await withLock(planFile, async () => {
    const found = await projectFor(client, planFile, config, { needsModel: true }).catch(
      (error: unknown) => {
        // The same status as when a project that exists has no model.
        throw error instanceof ApiError && error.status === 409
          ? new UsageError(error.message)
          : error;
      },
    );
    const tasks = await client.all('listTasks', { id: found.id });
    // Only `bloom run` takes up a repo that has appeared around a project's folder.
    if (!tasks.some(runsInFolder)) repos.push(...own);
    const wanted = { config, repos, renew: 'model' } as const;
    (await setUpProject(client, found, planFile, wanted)).forEach(warn);
    return found;
  });
  return { client, project, planFile };
}

export function remarksOf(message: string | undefined): Remark[] {
  if (message === undefined) return [];
  const { data, error } = Text.safeParse(message);
  if (error) throw new UsageError(`The message will not do. ${error.issues[0]?.message}.`);
  return [{ author: 'owner', text: data }];
}

export async function requestDraft(
  { client, project: { id } }: Drafting,
  purpose: DraftUpload['purpose'],
  files: DraftUpload['files'],
  conversation: Remark[],
): Promise<Draft> {
  const ended = await showingSteps(client, id, async () => {
    const { draft } = await client.call('requestDraft', {
      id,
      body: { purpose, files, conversation },
    });
    tell('The Product Owner is writing…');
    return until(client, id, async () => {
      const view = await client.call('getDraft', { id, draft });
      return view.status === 'writing' ? undefined : view;
    });
  });
  if (!ended.draft) throw new CliError(`Nothing was written. ${ended.problem}`);
  return ended.draft;
}
