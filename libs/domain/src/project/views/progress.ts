import { bullets, count, oneLine, paragraphs } from '../../kernel/wording.ts';
import { describeSpend } from '../../records/budget/forecast.ts';
import { renderPrd } from '../../records/plan/documents.ts';
import type { ProjectState } from '../state.ts';
import { taskViews } from './tasks.ts';

const TASKS_DESCRIBED = 300;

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
