import { literal, readButton, Receipts } from '@bloom/chat';
import { type ProjectView, type QuestionView, Text } from '@bloom/contracts';
import { code, shorten } from '@bloom/domain';
import { HttpProblem } from '@bloom/http';
import { all, read } from '../reads.ts';
import { about, projectById, projectMeant } from './projects.ts';
import { Objection, type Reply, tellProject, type ChatContext, typed } from './context.ts';

export function readText(text: string, ifEmpty: string): string {
  const { data, error } = Text.safeParse(text);
  if (error) throw new Objection(text.trim() ? `${error.issues[0]?.message}.` : ifEmpty);
  return data;
}

export const openQuestions = (context: ChatContext, { id }: ProjectView) =>
  all(context, 'listQuestions', { id });

const questionOf = (context: ChatContext, { id }: ProjectView, question: string) =>
  read(context, 'getQuestion', { id, question });

/** The project decides whether the question is still open, so two answers at once are one. */
async function answer(
  context: ChatContext,
  project: ProjectView,
  asked: QuestionView,
  text: string,
) {
  try {
    await tellProject(context, project.id, { type: 'Answer', data: { question: asked.id, text } });
  } catch (error) {
    if (!(error instanceof HttpProblem) || error.status >= 500) throw error;
    const { status, answer: given } = await questionOf(context, project, asked.id);
    if (status === 'open') return { project: about(project), text: literal(error.message) };
    const was = given ? `was answered “${literal(shorten(given, 200))}”` : 'was withdrawn';
    const stale = `That is out of date: ${code(asked.id)} ${was}, so nothing changed.`;
    const text = `${stale} ${typed(context, 'questions')} shows what waits now.`;
    return { project: about(project), text };
  }
}

export async function press(context: ChatContext, value: string): Promise<Reply | void> {
  const button = readButton(value);
  if (!button) return;
  const project = await projectById(context, button.project);
  const asked = await questionOf(context, project, button.question);
  const choice = asked.choices[button.choice];
  if (choice !== undefined) return answer(context, project, asked, choice);
}

export async function talk(context: ChatContext, said: string): Promise<Reply | void> {
  const text = readText(said, 'Bloom reads only text. Type or paste it.');
  const project = await projectMeant(context);
  const question = context.repliedTo?.question;
  if (question) {
    const asked = await questionOf(context, project, question);
    // "Yes" under an old revision must not approve the one that followed it.
    if (asked.type !== 'todo' && (asked.status === 'open' || project.openQuestions > 0)) {
      return answer(context, project, asked, text);
    }
  }
  await tellProject(context, project.id, { type: 'Say', data: { text } });
}

/** The id may be left out in a reply to the question, or where only one question is open. */
export async function answerCommand(context: ChatContext, words: string): Promise<Reply | void> {
  const [, typedId, said = words] = /^`?(q-\w+)`?(?::|\s|$)(.*)$/is.exec(words) ?? [];
  const example = typed(context, 'answer q-1a2b3c4d yes');
  const text = readText(said, `Give the answer, as in ${example}.`);
  const id = typedId?.toLowerCase() ?? context.repliedTo?.question;
  const told = id && (await new Receipts(context.log, context.address).get('question', id));
  const project = await (told ? projectById(context, told.project) : projectMeant(context));
  if (id) return answer(context, project, await questionOf(context, project, id), text);

  const open = await openQuestions(context, project);
  const [only, another] = open.filter(({ type }) => type !== 'todo');
  if (only && !another) return answer(context, project, only, text);
  const why = only
    ? `Several questions are open. Say which: ${example}.`
    : 'No question waits for an answer.';
  return { project: about(project), text: why };
}
