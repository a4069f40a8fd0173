import { standsStill } from '@bloom/contracts';
import { isFinished } from '@bloom/plan-file';
import type { Client } from '../client/index.ts';
import { until } from '../projects/until.ts';
import { atTerminal, CliError, confirm, tell, warn } from '../terminal/index.ts';
import { describeCopies } from './copies.ts';
import { withLock, recall, remember } from './memory.ts';
import type { Synced } from './sync.ts';

/** Names the branches that the work left will move, and what that lacks. A terminal is asked once about each. */
export async function agreeOnBranches(
  client: Client,
  planFile: string,
  synced: Synced,
  yes = false,
) {
  const { project, tasks } = await withReposOpen(client, synced);
  const connected = new Map(project.repos.map(({ name, github }) => [name, github?.name]));
  const placeOf = (repo = '') => (connected.get(repo) ? `${connected.get(repo)} on GitHub` : repo);
  const moves = tasks
    .filter(({ status }) => !isFinished(status))
    .flatMap(({ spec, targets }) => targets.map((branch) => `${branch} in ${placeOf(spec.repo)}`));
  const branches = [...new Set(moves)];
  if (branches.length === 0) return;

  const { agreed, setUp } = recall(planFile, project);
  const pushes = setUp?.settings?.pushToRemote;
  const local = [...connected.values()].some(Boolean)
    ? 'This run will move:'
    : 'This run will move, and not push:';
  const heading = pushes ? 'This run will move and push:' : local;
  tell([heading, ...branches].join('\n  '));
  for (const line of await describeCopies(client, project)) tell(line);
  for (const { name, github } of project.repos) {
    const offers = tasks.filter(({ spec }) => spec.openPr && spec.repo === name);
    if (github || offers.every(({ status }) => isFinished(status))) continue;
    warn(
      `${name} is not connected to GitHub, so open_pr opens nothing. The work goes to the branches above.`,
    );
  }
  describeUntested({ project, tasks }, setUp?.repos?.length ?? 1).forEach(warn);
  const isNew = branches.some((branch) => !agreed.includes(branch));
  if (!isNew) return;
  if (!yes && atTerminal() && !(await confirm('Go on?'))) {
    await client.call('pause', { id: project.id });
    throw new CliError('Nothing was started. `branch:` on a task sends its work elsewhere.');
  }
  await withLock(planFile, () =>
    remember(planFile, project, { agreed: [...new Set([...agreed, ...branches])] }),
  );
}

/** A plan file has no Product Owner to propose a `verify`, and Bloom guesses none for a run. */
function describeUntested({ project, tasks }: Synced, repoCount: number): string[] {
  const left = tasks.filter(({ status }) => !isFinished(status));
  return project.repos
    .filter(({ name, verify }) => !verify && left.some(({ spec }) => spec.repo === name))
    .map(({ name }) => {
      const key = repoCount > 1 ? `repos.${name}.verify` : 'verify';
      return `${name} has no verify command, so Bloom merges work into it untested. Give it one with \`bloom config set ${key} "<command>"\`, or under \`repos:\` in bloom.config.yaml.`;
    });
}

/** A repo's default branch is known only once Bloom has opened it. */
async function withReposOpen(client: Client, synced: Synced): Promise<Synced> {
  const { id } = synced.project;
  const unopened = synced.tasks.filter(
    ({ spec, status, targets }) =>
      spec.repo && spec.doneBy === 'agent' && !isFinished(status) && targets.length === 0,
  );
  if (unopened.length === 0) return synced;
  const project = await until(client, id, async () => {
    const now = await client.call('getProject', { id });
    const isOpen = unopened.every(({ spec }) => now.repos.some(({ name }) => name === spec.repo));
    return isOpen || standsStill(now) ? now : undefined;
  });
  return { project, tasks: await client.all('listTasks', { id }) };
}
