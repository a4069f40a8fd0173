import { paragraphs } from '@bloom/domain';
import type { ProjectChoice } from '../client/index.ts';
import { seekConsent } from '../running/consent.ts';
import { openProject, readTask } from '../tasks/open-project.ts';
import { CliError, print, warn } from '../terminal/index.ts';
import { OpenWorkspace } from './open.ts';

export async function tryWork(named: string | undefined, choice: ProjectChoice): Promise<void> {
  const opened = await openProject(choice);
  const { client, project } = opened;
  const { id } = project;
  const task = named === undefined ? undefined : (await readTask(opened, named)).id;
  await seekConsent(client);
  const { workspace } = await client.call('tryWork', { id, body: { task } });
  const trial = new OpenWorkspace(client, await client.call('getWorkspace', { id, workspace }));
  const view = await trial.until(({ status }) => status !== 'preparing');
  if (view.path === null) throw new CliError(view.problem ?? `${view.name} has no folder.`);
  if (view.problem) warn(view.problem);
  if (view.setupFailure !== null) warn(`setup failed there:\n${view.setupFailure}`);
  const verify = project.repos.find(({ name }) => name === view.repo)?.verify;
  print(
    view,
    paragraphs(
      `${view.name} is at ${view.path}${view.host && view.host !== 'local' ? `, on ${view.host}` : ''}`,
      [
        `For a terminal and a browser in the sandbox, run \`bloom open ${id}\` and choose it under Workspaces.`,
        'Your own shell can run it in that folder too, outside the sandbox.',
        ...(verify ? [`Its tests run with: ${verify}`] : []),
        `Nothing that you change there lands. \`bloom workspace archive ${workspace}\` removes it.`,
      ].join('\n'),
    ),
  );
}
