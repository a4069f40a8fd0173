import type { ProjectDiff } from '@bloom/contracts';
import { count, some } from '@bloom/domain';
import { oneName } from '../checks/projects.ts';
import { connect, findProject, type ProjectChoice } from '../client/index.ts';
import { print, table, tell, warn } from '../terminal/index.ts';

type RepoDiff = ProjectDiff['repos'][number];

export async function diff(name: string | undefined, options: ProjectChoice & { stat?: boolean }) {
  const client = await connect();
  const project = await findProject(client, { ...options, project: oneName(name, options) });
  const found = await client.call('getProjectDiff', { id: project.id });
  const changed = found.repos.filter(({ total }) => total.files > 0);
  for (const { repo, lost, cut, featureBranch } of found.repos) {
    if (lost.length > 0) warn(`This leaves out what ${repo} no longer has: ${some(lost, 10)}.`);
    if (cut && !options.stat) warn(`The diff of ${repo} is too long, and is cut. Try --stat.`);
    if (featureBranch) tell(`This includes ${featureBranch}, which has not landed.`);
  }
  if (changed.length === 0) tell(`No change of ${project.name} is on its target.`);
  if (project.taskCounts.in_progress > 0)
    tell('This leaves out tasks that have not merged. `bloom try <task>` gives a checkout of one.');
  const shown = changed.map((each) => {
    const text = options.stat ? statOf(each) : patchOf(each);
    return found.repos.length > 1 ? `# Repo ${each.repo}\n${text}` : text;
  });
  const counts = { repos: found.repos.map(({ patches, cut, ...rest }) => rest) };
  print(options.stat ? counts : found, shown.join('\n'));
}

function patchOf({ patches }: RepoDiff): string {
  const heading = (base: string, at: number) =>
    patches.length > 1 ? `# Part ${at + 1} of ${patches.length}, on ${base.slice(0, 10)}\n` : '';
  const parts = patches.map(({ base, patch }, at) => heading(base, at) + patch);
  return parts.join('').replace(/\n$/, '');
}

function statOf({ files, total }: RepoDiff): string {
  const rows = files.map(({ path, added, removed, binary }) =>
    binary ? [path, 'binary', ''] : [path, `+${added}`, `-${removed}`],
  );
  const unlisted = total.files > files.length ? ` (${total.files - files.length} not listed)` : '';
  const sum = `${count(total.files, 'file')} changed${unlisted}, +${total.added} -${total.removed}`;
  return `${table([['FILE', 'ADDED', 'REMOVED'], ...rows])}\n${sum}`;
}
