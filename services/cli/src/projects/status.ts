import { caveatsOf, type ProjectView, type TaskStatus, type TaskView } from '@bloom/contracts';
import { describeCaveats, paragraphs } from '@bloom/domain';
import { connect, findProject } from '../client/index.ts';
import { localTime, readPoint } from '../history/times.ts';
import { spendOf } from '../progress/board.ts';
import { exitCodeFor, follow } from '../progress/index.ts';
import { awaited, taskTable } from '../tasks/describe.ts';
import { type OpenProject, openProject, writeBack } from '../tasks/open-project.ts';
import { type Cell, counted, print, table, tell } from '../terminal/index.ts';
import { projectLabel } from './describe.ts';

function progressOf({ taskCounts: { cancelled: _givenUp, ...counts } }: ProjectView): string {
  const wanted = Object.values(counts).reduce((sum, count) => sum + count, 0);
  return wanted === 0 ? '' : `${counts.done} of ${wanted} done`;
}

const stateOf = ({ status, openQuestions }: ProjectView) =>
  openQuestions > 0 ? `${status}, needs you` : status;

export async function projects({ all }: { all?: boolean }): Promise<void> {
  const every = await (await connect()).all('listProjects', {});
  const shown = every.filter(({ status }) => all || status !== 'archived');
  const rows = shown.map((project) => [
    project.id,
    projectLabel(project),
    stateOf(project),
    progressOf(project) || '-',
    spendOf(project),
  ]);
  print(shown, () => {
    if (every.length === 0) return 'There is no project yet. `bloom new "<idea>"` starts one.';
    return rows.length === 0 ? '' : table([['ID', 'NAME', 'STATUS', 'TASKS', 'SPENT'], ...rows]);
  });
  const hidden = every.length - shown.length;
  if (hidden > 0)
    tell(`This leaves out ${counted(hidden, 'archived project')}; --all shows everything.`);
}

export async function status(
  name: string | undefined,
  { wait, at }: { wait?: boolean; at?: string },
) {
  if (at !== undefined) return printPast(name, readPoint(at));
  const opened = await openProject({ project: name });
  if (!wait) return printStatus(opened);
  const { outcome, project } = await follow(opened.client, opened.project.id);
  await writeBack(opened);
  await printStatus({ ...opened, project });
  process.exitCode = exitCodeFor(outcome);
}

const UNDER_WAY: TaskStatus[] = ['assigned', 'in_progress', 'blocked'];

async function printStatus({ client, project }: OpenProject): Promise<void> {
  const { id } = project;
  const [tasks, checks] = await Promise.all([
    client.all('listTasks', { id }),
    client.call('getHeartbeat', { id }),
  ]);
  const active = tasks.filter(({ status }) => UNDER_WAY.includes(status));
  const times = [
    ['Last check', checks.lastCheck && localTime(checks.lastCheck)],
    ['Next check', checks.nextCheck && localTime(checks.nextCheck)],
  ];
  const caveats = caveatsOf(tasks);
  print({ ...project, ...checks, caveats }, () =>
    paragraphs(describeStatus([...factsOf(project), ...times], active), describeCaveats(caveats)),
  );
}

/** With every task, since `bloom list` shows only the present. */
async function printPast(name: string | undefined, typed: string): Promise<void> {
  const client = await connect();
  const { id } = await findProject(client, { project: name });
  const project = await client.call('getProject', { id, query: { at: typed } });
  // By position, so that both reads are of one moment even where the time asked for is yet to come.
  const at = String(project.asOf?.position);
  const tasks = await client.all('listTasks', { id, query: { at } });
  const asOf = ['As of', project.asOf && `position ${at}, ${localTime(project.asOf.time)}`];
  print({ ...project, tasks }, () => describeStatus([asOf, ...factsOf(project)], tasks));
}

const describeStatus = (facts: Cell[][], tasks: TaskView[]) =>
  table(facts.filter(([, value]) => value)) + (tasks.length > 0 ? `\n\n${taskTable(tasks)}` : '');

function specialistOf({
  role,
  login,
  reviewed,
  pending,
  failed,
  findings,
}: ProjectView['specialists'][number]): string {
  const tally = [
    reviewed > 0 && `${reviewed} reviewed, with ${counted(findings, 'finding')}`,
    pending > 0 && `${pending} pending`,
    failed > 0 && `${failed} failed`,
  ];
  return `${role}${login ? ` (${login})` : ''}: ${tally.filter(Boolean).join('; ') || 'nothing yet'}`;
}

function factsOf(project: ProjectView): Cell[][] {
  const { id, model, prd, openQuestions } = project;
  return [
    ['Project', `${project.name} (${id})`],
    ['Status', stateOf(project)],
    ['Waiting for', awaited(project.waitingFor)],
    ['Simulated', project.simulated.join('; ')],
    ['Questions', openQuestions > 0 ? `${openQuestions} open; \`bloom questions\` shows them` : ''],
    ['Proof', project.proofHeadline],
    ['Tasks', progressOf(project)],
    ...project.milestones.map(({ title, finished, cancelled }) => [
      'Milestone',
      title +
        (finished
          ? ' (finished)'
          : cancelled
            ? ` (cut short: ${cancelled.join(', ')} cancelled)`
            : ''),
    ]),
    [
      'PRD',
      prd &&
        `${prd.title}, revision ${prd.revision}, with ${counted(prd.requirements.length, 'requirement')}`,
    ],
    ['Plan file', project.planFile],
    ...project.repos.flatMap(({ name, defaultBranch, path, github }) => [
      ['Repo', `${name} (${defaultBranch}) ${path}`],
      ['GitHub', github && `${github.url} (${github.webhook ? 'webhooks' : 'polling'})`],
    ]),
    ['Model', model && `${model.model} (${model.provider})`],
    ['Agent', project.engineer],
    ...project.specialists.map((each) => ['Specialist', specialistOf(each)]),
    ['Spent', spendOf(project)],
  ];
}
