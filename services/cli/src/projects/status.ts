import type { ProjectView, TaskStatus } from '@bloom/contracts';
import { connect } from '../client/index.ts';
import { spendOf } from '../progress/board.ts';
import { exitCodeFor, follow } from '../progress/index.ts';
import { taskTable } from '../tasks/describe.ts';
import { type OpenProject, openProject, writeBack } from '../tasks/open-project.ts';
import { counted, print, table } from '../terminal/index.ts';
import { projectLabel } from './describe.ts';

function progressOf({ taskCounts: { cancelled: _givenUp, ...counts } }: ProjectView): string {
  const wanted = Object.values(counts).reduce((sum, count) => sum + count, 0);
  return wanted === 0 ? '' : `${counts.done} of ${wanted} done`;
}

const stateOf = ({ status, needsPerson }: ProjectView) =>
  needsPerson && status !== 'paused' ? `${status}, needs you` : status;

export async function projects(): Promise<void> {
  const all = await (await connect()).all('listProjects', {});
  const rows = all.map((project) => [
    project.id,
    projectLabel(project),
    stateOf(project),
    progressOf(project) || '-',
    spendOf(project),
  ]);
  print(all, () =>
    rows.length === 0
      ? 'There is no project yet. `bloom new "<idea>"` starts one.'
      : table([['ID', 'NAME', 'STATUS', 'TASKS', 'SPENT'], ...rows]),
  );
}

export async function status(name: string | undefined, { wait }: { wait?: boolean }) {
  const opened = await openProject({ project: name });
  if (!wait) return printStatus(opened);
  const { outcome, project } = await follow(opened.client, opened.project.id);
  await writeBack(opened);
  await printStatus({ ...opened, project });
  process.exitCode = exitCodeFor(outcome);
}

const UNDER_WAY: TaskStatus[] = ['assigned', 'in_progress', 'blocked'];

async function printStatus({ client, project }: OpenProject): Promise<void> {
  const { id, model, prd, openQuestions } = project;
  const tasks = await client.all('listTasks', { id });
  const active = tasks.filter(({ status }) => UNDER_WAY.includes(status));
  const facts = [
    ['Project', `${project.name} (${id})`],
    ['Status', stateOf(project)],
    ['Waiting for', project.waitingFor],
    ['Simulated', project.simulated.join('; ')],
    ['Questions', openQuestions > 0 ? `${openQuestions} open; \`bloom questions\` shows them` : ''],
    ['Tasks', progressOf(project)],
    ...project.milestones.map(({ title, finished }) => [
      'Milestone',
      finished ? `${title} (finished)` : title,
    ]),
    ['PRD', prd && `${prd.title}, with ${counted(prd.requirements.length, 'requirement')}`],
    ['Plan file', project.planFile],
    ...project.repos.map((repo) => ['Repo', `${repo.name} (${repo.defaultBranch}) ${repo.path}`]),
    ['Model', model && `${model.model} (${model.provider})`],
    ['Agent', project.engineer],
    ['Spent', spendOf(project)],
  ].filter(([, value]) => value);
  print(project, () => table(facts) + (active.length > 0 ? `\n\n${taskTable(active)}` : ''));
}
