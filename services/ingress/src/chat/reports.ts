import { commandList, dashboardLink, literal } from '@bloom/chat';
import { caveatsOf, type ProjectView } from '@bloom/contracts';
import {
  bullets,
  code,
  count,
  describeCaveats,
  dollars,
  oneLine,
  paragraphs,
  summarizeReports,
} from '@bloom/domain';
import { all, read } from '../reads.ts';
import { about, projectMeant, projectsHere } from './projects.ts';
import { type Reply, type ChatContext, typed } from './context.ts';

const TASKS_SHOWN = 15;
const PROJECTS_SHOWN = 50;

const more = (items: unknown[], shown: number) =>
  items.length > shown && `And ${items.length - shown} more.`;

export const simulated = (project: ProjectView) =>
  project.simulated.length > 0 && `_Simulated: ${project.simulated.join(', ')}._`;

export function help(context: ChatContext): Reply {
  const lines = commandList.map(([name, { takes, optional, about }]) => {
    const argument = takes ? (optional ? ` [${takes}]` : ` <${takes}>`) : '';
    return `${typed(context, name + argument)} ${about}`;
  });
  const talk = "Anything else goes to the active project. A reply goes to its message's project.";
  return { text: paragraphs(bullets(lines), talk) };
}

export async function projects(context: ChatContext): Promise<Reply> {
  const here = await projectsHere(context);
  if (here.length === 0) return { text: `None yet. Start one with ${typed(context, 'new IDEA')}.` };
  const lines = here.slice(0, PROJECTS_SHOWN).map(({ id, name, status, openQuestions }) => {
    const waiting = openQuestions > 0 ? `, ${count(openQuestions, 'open question')}` : '';
    const active = id === context.chat.active ? ' **(active)**' : '';
    return `${literal(oneLine(name))} ${code(id)}: ${status}${waiting}${active}`;
  });
  return { text: paragraphs(bullets(lines), more(here, PROJECTS_SHOWN)) };
}

export async function status(context: ChatContext, words: string): Promise<Reply> {
  const project = await projectMeant(context, words);
  const tasks = await all(context, 'listTasks', { id: project.id });
  const left = tasks.filter((task) => task.status !== 'done' && task.status !== 'cancelled');
  const lines = left.slice(0, TASKS_SHOWN).map((task) => {
    const state = (task.stage ?? task.status).replaceAll('_', ' ');
    return `${code(task.id)} ${state}. ${oneLine(task.waitingFor ?? '')}`;
  });
  const done = tasks.length > 0 ? `: ${project.tally}` : '';
  const { openQuestions, spentUsd, budgetUsd } = project;
  const text = paragraphs(
    `Status **${project.status}**${done}. Spent ${dollars(spentUsd)} of ${dollars(budgetUsd)}.`,
    project.proofHeadline && `${project.proofHeadline}.`,
    !lines.some((line) => line.includes(oneLine(project.waitingFor ?? ''))) && project.waitingFor,
    bullets(lines),
    more(left, TASKS_SHOWN),
    describeCaveats(
      caveatsOf(tasks).map(({ task, text }) => ({ task: code(task), text: literal(text) })),
    ),
    openQuestions > 0 && `${count(openQuestions, 'open question')}: ${typed(context, 'questions')}`,
    simulated(project),
    dashboardLink(context.env, project.id, { kind: 'plan' }),
  );
  return { project: about(project), text };
}

export async function report(context: ChatContext, words: string): Promise<Reply> {
  if (words || context.repliedTo?.project) {
    const project = await projectMeant(context, words);
    const { text, checking } = await read(context, 'getReport', { id: project.id });
    const running = checking.running && 'Its checks are running. This is from before that run.';
    const link = dashboardLink(context.env, project.id, { kind: 'report' });
    return { project: about(project), text: paragraphs(running, text, link) };
  }
  const here = new Set((await projectsHere(context)).map(({ id }) => id));
  const reports = (await all(context, 'listReports')).filter(({ project }) => here.has(project));
  const { total, projects } = summarizeReports(reports);
  const entries = projects.map(({ heading, points }) =>
    [literal(heading), bullets(points.map(literal))].join('\n'),
  );
  const evidence = entries.length > 0 && `${typed(context, 'report PROJECT')} gives the evidence.`;
  return { text: paragraphs(literal(total), ...entries, evidence) };
}

export async function cost(context: ChatContext, words: string): Promise<Reply> {
  const project = await projectMeant(context, words);
  const { total, budgetUsd, byTask } = await read(context, 'getCost', { id: project.id });
  const lines = byTask
    .toSorted((a, b) => b.usd - a.usd)
    .slice(0, TASKS_SHOWN)
    .map(({ task, usd }) => `${task ? code(task) : 'Product Owner'}: ${dollars(usd)}`);
  const text = paragraphs(
    `Spent ${dollars(total.usd)} of ${dollars(budgetUsd)}, in ${count(total.calls, 'call')}.`,
    total.unpricedTokens > 0 &&
      `Not counted: ${count(total.unpricedTokens, 'token')} of unknown price.`,
    bullets(lines),
    more(byTask, TASKS_SHOWN),
    simulated(project),
  );
  return { project: about(project), text };
}
