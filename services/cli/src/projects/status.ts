import {
  caveatsOf,
  hasEnded,
  type ProjectView,
  type TaskStatus,
  type TaskView,
} from '@bloom/contracts';
import { describeCaveats, paragraphs } from '@bloom/domain';
import { connect, findProject, orAllThatFit } from '../client/index.ts';
import { localTime, readPoint } from '../history/times.ts';
import { spendOf } from '../progress/board.ts';
import { exitCodeFor, follow } from '../progress/index.ts';
import { awaited, taskTable } from '../tasks/describe.ts';
import { type OpenProject, openProject, writeBack } from '../tasks/open-project.ts';
import { type Cell, counted, indent, print, table, tell } from '../terminal/index.ts';
import { projectLabel } from './describe.ts';

const progressOf = ({ taskCounts, tally }: ProjectView) =>
  Object.values(taskCounts).some((count) => count > 0) ? tally : '';

const stateOf = ({ status, openQuestions }: ProjectView) =>
  openQuestions > 0 ? `${status}, needs you` : status;

const projectTable = (projects: ProjectView[]) =>
  table([
    ['ID', 'NAME', 'STATUS', 'TASKS', 'SPENT'],
    ...projects.map((project) => [
      project.id,
      projectLabel(project),
      stateOf(project),
      progressOf(project) || '-',
      spendOf(project),
    ]),
  ]);

export async function projects({ all }: { all?: boolean }): Promise<void> {
  const every = await (await connect()).all('listProjects', {});
  const shown = every.filter(({ status }) => all || status !== 'archived');
  print(shown, () => {
    if (every.length === 0) return 'There is no project yet. `bloom new "<idea>"` starts one.';
    return shown.length === 0 ? '' : projectTable(shown);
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
  const opened = await orAllThatFit(name, openProject({ project: name }));
  if (Array.isArray(opened)) return statusOfAll(opened, wait);
  if (!wait) return printStatus(opened);
  const { outcome, project } = await follow(opened.client, opened.project.id);
  await writeBack(opened);
  await printStatus({ ...opened, project });
  process.exitCode = exitCodeFor(outcome);
}

const UNDER_WAY: TaskStatus[] = ['assigned', 'in_progress', 'blocked'];

async function readStatus({ client, project }: OpenProject) {
  const { id } = project;
  const [tasks, checks] = await Promise.all([
    client.all('listTasks', { id }),
    client.call('getHeartbeat', { id }),
  ]);
  const active = tasks.filter(({ status }) => UNDER_WAY.includes(status));
  return { view: { ...project, ...checks, caveats: caveatsOf(tasks) }, active };
}

async function printStatus(opened: OpenProject): Promise<void> {
  const { view, active } = await readStatus(opened);
  const times = [
    ['Last check', view.lastCheck && localTime(view.lastCheck)],
    ['Next check', view.nextCheck && localTime(view.nextCheck)],
  ];
  print(view, () =>
    paragraphs(describeStatus([...factsOf(view), ...times], active), describeCaveats(view.caveats)),
  );
}

/** With `wait`, each that is under way is followed in turn. */
async function statusOfAll(projects: ProjectView[], wait?: boolean): Promise<void> {
  const client = await connect();
  const kept = projects.filter(({ status }) => status !== 'archived');
  for (const project of wait ? kept.filter(({ status }) => !hasEnded(status)) : []) {
    const { outcome } = await follow(client, project.id);
    await writeBack({ client, project });
    if (outcome !== 'done') process.exitCode = exitCodeFor(outcome);
    if (outcome === 'stopped') break;
  }
  const all = await Promise.all(
    (kept.length > 0 ? kept : projects).map(async ({ id }) =>
      readStatus({ client, project: await client.call('getProject', { id }) }),
    ),
  );
  const views = all.map(({ view }) => view);
  print(views, () =>
    paragraphs(
      projectTable(views),
      ...all.map(({ view, active }) => {
        const lines = [view.waitingFor, active.length > 0 && taskTable(active)].filter(Boolean);
        return lines.length > 0 && `${view.name}:\n${indent(lines.join('\n'))}`;
      }),
    ),
  );
  tell('`bloom status <project>` shows one in full.');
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
        (project.status === 'reverted'
          ? ' (reverted)'
          : finished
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
    ...project.repos.flatMap(({ name, defaultBranch, path, featureBranch, github }) => [
      ['Repo', `${name} (${defaultBranch}) ${path}`],
      ['Feature branch', featureBranch],
      ['GitHub', github && `${github.url} (${github.webhook ? 'webhooks' : 'polling'})`],
    ]),
    ['Model', model && `${model.model} (${model.provider})`],
    ['Agent', project.engineer],
    ...project.specialists.map((each) => ['Specialist', specialistOf(each)]),
    ['Spent', spendOf(project)],
  ];
}
