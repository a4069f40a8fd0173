import { literal, readButton, Receipts } from '@bloom/chat';
import { type ProjectView, QuestionView, routes, Text } from '@bloom/contracts';
import { code, shorten } from '@bloom/domain';
import { logEnd } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { about, list, projectById, projectMeant } from './projects.ts';
import { Objection, type Reply, tellProject, type Turn, typed } from './turn.ts';

export function readText(text: string, ifEmpty: string): string {
  const { data, error } = Text.safeParse(text);
  if (error) throw new Objection(text.trim() ? `${error.issues[0]?.message}.` : ifEmpty);
  return data;
}

export const openQuestions = (turn: Turn, { id }: ProjectView) =>
  list(turn, routes.listQuestions.path.replace(':id', id), QuestionView);

function questionOf({ projection, caller, position }: Turn, project: ProjectView, id: string) {
  const path = routes.getQuestion.path.replace(':id', project.id).replace(':question', id);
  return projection.read(caller, `${path}?after=${position}`, QuestionView);
}

/** The project decides whether the question is still open, so two answers at once are one. */
async function answer(turn: Turn, project: ProjectView, asked: QuestionView, text: string) {
  try {
    await tellProject(turn, project.id, { type: 'Answer', data: { question: asked.id, text } });
  } catch (error) {
    if (!(error instanceof HttpProblem) || error.status >= 500) throw error;
    const { position } = await logEnd(turn.log);
    const { status, answer: given } = await questionOf({ ...turn, position }, project, asked.id);
    if (status === 'open') return { project: about(project), text: literal(error.message) };
    const was = given ? `was answered “${literal(shorten(given, 200))}”` : 'was withdrawn';
    const stale = `That is out of date: ${code(asked.id)} ${was}, so nothing changed.`;
    const text = `${stale} ${typed(turn, 'questions')} shows what waits now.`;
    return { project: about(project), text };
  }
}

export async function press(turn: Turn, value: string): Promise<Reply | void> {
  const button = readButton(value);
  if (!button) return;
  const project = await projectById(turn, button.project);
  const asked = await questionOf(turn, project, button.question);
  const choice = asked.choices[button.choice];
  if (choice !== undefined) return answer(turn, project, asked, choice);
}

export async function talk(turn: Turn, said: string): Promise<Reply | void> {
  const text = readText(said, 'Bloom reads only text. Type or paste it.');
  const project = await projectMeant(turn);
  const question = turn.repliedTo?.question;
  if (question) {
    const asked = await questionOf(turn, project, question);
    // "Yes" under an old revision must not approve the one that followed it.
    if (asked.status === 'open' || project.openQuestions > 0) {
      return answer(turn, project, asked, text);
    }
  }
  await tellProject(turn, project.id, { type: 'Say', data: { text } });
}

/** The id may be left out in a reply to the question, or where only one question is open. */
export async function answerCommand(turn: Turn, words: string): Promise<Reply | void> {
  const [, typedId, said = words] = /^`?(q-\w+)`?(?::|\s|$)(.*)$/is.exec(words) ?? [];
  const example = typed(turn, 'answer q-1a2b3c4d yes');
  const text = readText(said, `Give the answer, as in ${example}.`);
  const id = typedId?.toLowerCase() ?? turn.repliedTo?.question;
  const told = id && (await new Receipts(turn.log, turn.address).get('question', id));
  const project = await (told ? projectById(turn, told.project) : projectMeant(turn));
  if (id) return answer(turn, project, await questionOf(turn, project, id), text);

  const [only, another] = await openQuestions(turn, project);
  if (only && !another) return answer(turn, project, only, text);
  const why = only ? `Several questions are open. Say which: ${example}.` : 'No question is open.';
  return { project: about(project), text: why };
}
