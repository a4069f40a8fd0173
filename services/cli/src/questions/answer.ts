import type { QuestionView } from '@bloom/contracts';
import { type Client, connect, findProject, type ProjectChoice } from '../client/index.ts';
import { standing } from '../tasks/describe.ts';
import { type OpenProject, readTask, writeBack } from '../tasks/open-project.ts';
import { CliError, print } from '../terminal/index.ts';
import { namesProject } from './list.ts';

export async function answer(question: string, words: string[], choice: ProjectChoice) {
  const client = await connect();
  const owner = namesProject(choice) ? choice : await projectThatAsks(client, question);
  const project = await findProject(client, owner);
  const answered = await sendAnswer({ client, project }, question, words.join(' '));
  const lines = [`Answered ${answered.id}: ${answered.answer}`];
  // What happened, not what was promised: a finished task cannot be blocked, for one.
  if (answered.type === 'yes_no' && answered.task !== null) {
    lines.push(standing(await readTask({ client, project }, answered.task)));
  }
  print(answered, lines.join('\n'));
}

export async function sendAnswer(
  opened: OpenProject,
  question: string,
  text: string,
): Promise<QuestionView> {
  const target = { id: opened.project.id, question };
  const { position } = await opened.client.call('answer', { ...target, body: { text } });
  await writeBack(opened, position);
  return opened.client.call('getQuestion', target);
}

/** Where several projects have a question by this id, the current folder decides. */
async function projectThatAsks(client: Client, question: string): Promise<ProjectChoice> {
  for (const status of ['open', 'all'] as const) {
    const questions = await client.all('listAllQuestions', { query: { status } });
    const [first, second] = questions.filter(({ id }) => id === question);
    if (first) return second ? {} : { project: first.project };
  }
  throw new CliError(`There is no question "${question}". \`bloom questions\` lists them.`);
}
