import { literal, readButton, Receipts } from '@bloom/chat';
import { type ProjectView, type QuestionView, Text } from '@bloom/contracts';
import { code, shorten } from '@bloom/domain';
import { HttpProblem } from '@bloom/http';
import { all, read } from '../reads.ts';
import { about, projectById, projectMeant } from './projects.ts';
import { Objection, type Reply, tellProject, type Errand, typed } from './errand.ts';

export function readText(text: string, ifEmpty: string): string {
  const { data, error } = Text.safeParse(text);
  if (error) throw new Objection(text.trim() ? `${error.issues[0]?.message}.` : ifEmpty);
  return data;
}

export const openQuestions = (errand: Errand, { id }: ProjectView) =>
  all(errand, 'listQuestions', { id });

const questionOf = (errand: Errand, { id }: ProjectView, question: string) =>
  read(errand, 'getQuestion', { id, question });

/** The project decides whether the question is still open, so two answers at once are one. */
async function answer(errand: Errand, project: ProjectView, asked: QuestionView, text: string) {
  try {
    await tellProject(errand, project.id, { type: 'Answer', data: { question: asked.id, text } });
  } catch (error) {
    if (!(error instanceof HttpProblem) || error.status >= 500) throw error;
    const { status, answer: given } = await questionOf(errand, project, asked.id);
    if (status === 'open') return { project: about(project), text: literal(error.message) };
    const was = given ? `was answered “${literal(shorten(given, 200))}”` : 'was withdrawn';
    const stale = `That is out of date: ${code(asked.id)} ${was}, so nothing changed.`;
    const text = `${stale} ${typed(errand, 'questions')} shows what waits now.`;
    return { project: about(project), text };
  }
}

export async function press(errand: Errand, value: string): Promise<Reply | void> {
  const button = readButton(value);
  if (!button) return;
  const project = await projectById(errand, button.project);
  const asked = await questionOf(errand, project, button.question);
  const choice = asked.choices[button.choice];
  if (choice !== undefined) return answer(errand, project, asked, choice);
}

export async function talk(errand: Errand, said: string): Promise<Reply | void> {
  const text = readText(said, 'Bloom reads only text. Type or paste it.');
  const project = await projectMeant(errand);
  const question = errand.repliedTo?.question;
  if (question) {
    const asked = await questionOf(errand, project, question);
    // "Yes" under an old revision must not approve the one that followed it.
    if (asked.status === 'open' || project.openQuestions > 0) {
      return answer(errand, project, asked, text);
    }
  }
  await tellProject(errand, project.id, { type: 'Say', data: { text } });
}

/** The id may be left out in a reply to the question, or where only one question is open. */
export async function answerCommand(errand: Errand, words: string): Promise<Reply | void> {
  const [, typedId, said = words] = /^`?(q-\w+)`?(?::|\s|$)(.*)$/is.exec(words) ?? [];
  const example = typed(errand, 'answer q-1a2b3c4d yes');
  const text = readText(said, `Give the answer, as in ${example}.`);
  const id = typedId?.toLowerCase() ?? errand.repliedTo?.question;
  const told = id && (await new Receipts(errand.log, errand.address).get('question', id));
  const project = await (told ? projectById(errand, told.project) : projectMeant(errand));
  if (id) return answer(errand, project, await questionOf(errand, project, id), text);

  const [only, another] = await openQuestions(errand, project);
  if (only && !another) return answer(errand, project, only, text);
  const why = only ? `Several questions are open. Say which: ${example}.` : 'No question is open.';
  return { project: about(project), text: why };
}
