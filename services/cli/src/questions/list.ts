import type { ProjectView, QuestionView } from '@bloom/contracts';
import { connect, findProject, type ProjectChoice } from '../client/index.ts';
import { answerHint, choicesOf } from '../progress/conversation.ts';
import { projectLabel } from '../projects/describe.ts';
import { indent, print } from '../terminal/index.ts';

/** Questions are one queue: only naming a project narrows it. An agent's is always named. */
export const namesProject = ({ project, file }: ProjectChoice) =>
  Boolean(project ?? file ?? process.env.BLOOM_PROJECT);

export async function list(options: ProjectChoice & { all?: boolean }): Promise<void> {
  const client = await connect();
  const query = { status: options.all ? 'all' : 'open' } as const;
  const only = namesProject(options) ? await findProject(client, options) : null;
  const questions = await (only
    ? client.all('listQuestions', { id: only.id, query })
    : client.all('listAllQuestions', { query }));
  const projects = only ? [only] : await client.all('listProjects', {});
  const described = (question: QuestionView) =>
    describe(
      question,
      projects.find(({ id }) => id === question.project),
    );
  print(questions, () => questions.map(described).join('\n\n') || 'Nothing waits for a person.');
}

function describe(question: QuestionView, project?: ProjectView): string {
  const { id, task, askedBy, document, text } = question;
  const about = [project && projectLabel(project), task && `task ${task}`, `asked by ${askedBy}`];
  const asked = [text, ...choicesOf(question)].join('\n');
  const body = [question.status === 'open' && document?.trim(), asked, outcome(question)];
  return `${id}  ${about.filter(Boolean).join(', ')}\n${indent(body.filter(Boolean).join('\n\n'))}`;
}

function outcome(question: QuestionView): string {
  const { status, answer, answeredBy } = question;
  if (status === 'answered') return `${answeredBy} answered: ${answer}`;
  if (status === 'withdrawn') return 'Withdrawn.';
  return answerHint(question);
}
