import type { Milestone } from '@bloom/contracts';
import { pendingJobs } from '../../kernel/jobs.ts';
import { bullets, code, count, dollars, oneLine, paragraphs, some } from '../../kernel/wording.ts';
import { limitsOf } from '../budget/rules.ts';
import { unpushed } from '../delivery/pushes.ts';
import { offeredChanges } from '../delivery/state.ts';
import { simulatedParts } from '../labels/simulated.ts';
import { renderPrd } from '../plan/documents.ts';
import { addressOf, mainRepo, mainTarget, type ProjectState } from '../state.ts';
import { allTasks, isOver } from '../tasks/state.ts';
import { taskViews } from './tasks.ts';

const TASKS_DESCRIBED = 300;

const TRAILING = ['task', 'tidy', 'issue', 'milestone', 'decision', 'proposal'];

/** Every task is over, and all that follows from that has been done. */
export function isSettled(state: ProjectState): boolean {
  if (!allTasks(state).every(isOver) || offeredChanges(state).length > 0) return false;
  const trailing = pendingJobs(state).some(({ purpose }) => TRAILING.includes(purpose.kind));
  return !trailing && unpushed(state).length === 0;
}

export function milestonesJustFinished(state: ProjectState): Milestone[] {
  const open = state.plan.milestones.filter(({ finished }) => !finished);
  if (open.length === 0) return [];
  const busy = new Set(
    allTasks(state).flatMap((task) => (isOver(task) ? [] : task.spec.milestone)),
  );
  return open.filter(({ id }) => !busy.has(id)).map(({ id, title, goal }) => ({ id, title, goal }));
}

export function describeSpend(state: ProjectState): string {
  const { usd, unpricedTokens } = state.budget.total;
  const unpriced =
    unpricedTokens > 0 ? `, and ${count(unpricedTokens, 'token')} of unknown price` : '';
  return `Spent ${dollars(usd)} of ${dollars(limitsOf(state).usd)}${unpriced}.`;
}

/** The project as it is now, for the Product Owner to answer from. */
export function describeProgress(state: ProjectState): string {
  const tasks = taskViews(state);
  const done = tasks.filter(({ status }) => status === 'done');
  const lines = [...tasks.filter(({ status }) => status !== 'done'), ...done]
    .slice(0, TASKS_DESCRIBED)
    .map(({ id, title, status, stage, waitingFor, pullRequest: pull }) => {
      const link = pull ? `Pull request #${pull.number} is ${pull.state}: ${pull.url}` : '';
      return oneLine(`${id} (${title}): ${stage ?? status}. ${waitingFor ?? ''} ${link}`);
    });
  const questions = state.questions.open.map(
    ({ question, text }) => `${question}: ${oneLine(text)}`,
  );
  return paragraphs(
    `${state.name}: ${done.length} of ${count(tasks.length, 'task')} done${state.paused ? ', paused' : ''}. ${describeSpend(state)}`,
    bullets(lines),
    tasks.length > lines.length && `(${tasks.length - lines.length} more are not listed.)`,
    questions.length > 0 && `Open questions:\n${bullets(questions)}`,
    state.plan.prd && renderPrd(state.plan.prd),
  );
}

/** What was built, from the facts. The model's words come in only as the milestones' summaries. */
export function finalReport(state: ProjectState, summaries: string[]): string {
  const tasks = allTasks(state);
  const done = tasks.filter(({ phase }) => phase === 'done');
  const cancelled = tasks.filter(({ phase }) => phase === 'cancelled').map(({ spec }) => spec.id);
  const served = new Set(done.flatMap(({ spec }) => spec.requirements));
  const unserved = state.plan.prd?.requirements.filter(({ id }) => !served.has(id)) ?? [];
  const repo = mainRepo(state);
  const simulated = simulatedParts(state);
  const lines = done.map(({ spec, progress }) => {
    const commit = progress.landed.at(-1)?.slice(0, 8) ?? 'nothing merged';
    return `${oneLine(spec.title)} (${commit})`;
  });
  return paragraphs(
    `# ${oneLine(state.plan.prd?.title ?? state.name)}: ${done.length} of ${count(tasks.length, 'task')} done`,
    ...summaries,
    bullets(lines),
    cancelled.length > 0 && `Cancelled: ${some(cancelled, 20)}.`,
    unserved.length > 0 && `No finished task serves ${unserved.map(({ id }) => id).join(', ')}.`,
    repo && `It is on ${code(mainTarget(repo))} in ${addressOf(repo)}. ${describeSpend(state)}`,
    simulated.length > 0 && `This run was simulated: ${simulated.join(', ')}.`,
  );
}
