import type { MessageView, QuestionView } from '@bloom/contracts';
import { type Client, connect, findProject, type ProjectChoice } from '../client/index.ts';
import { answerHint, describeMessage } from '../progress/conversation.ts';
import { showingSteps } from '../progress/steps.ts';
import { Conversation } from '../projects/conversation.ts';
import { standing } from '../tasks/describe.ts';
import { type OpenProject, readTask, writeBack } from '../tasks/open-project.ts';
import { CliError, EXIT, print, tell } from '../terminal/index.ts';
import { namesProject } from './list.ts';

export async function answer(question: string, words: string[], choice: ProjectChoice) {
  const client = await connect();
  const owner = namesProject(choice) ? choice : await projectThatAsks(client, question);
  const project = await findProject(client, owner);
  const { answered, replies } = await sendAnswer({ client, project }, question, words.join(' '));
  // A question among them is the next one, such as the approval of a revision.
  const lines = replies.filter((reply) => reply.question === null).map(describeMessage);
  if (answered.status === 'open') {
    print(answered, lines.join('\n\n'));
    tell(`${answered.id} is still open: ${answerHint(answered)}`);
    process.exitCode = EXIT.needsPerson;
    return;
  }
  lines.push(
    answered.status === 'answered'
      ? `Answered ${answered.id}: ${answered.answer}`
      : `${answered.id} no longer needs an answer.`,
  );
  // What happened, not what was promised: a finished task cannot be blocked, for one.
  if (answered.type === 'yes_no' && answered.task !== null) {
    lines.push(standing(await readTask({ client, project }, answered.task)));
  }
  print(answered, lines.join('\n'));
}

/** Words that are no plain answer go to the Product Owner, so this waits for what it makes of them. */
export async function sendAnswer(
  opened: OpenProject,
  question: string,
  text: string,
): Promise<{ answered: QuestionView; replies: MessageView[] }> {
  const { client } = opened;
  const target = { id: opened.project.id, question };
  const { position } = await client.call('answer', { ...target, body: { text } });
  await writeBack(opened, position);
  const answered = await client.call('getQuestion', target);
  const conversation = new Conversation(client, target.id);
  // A quick Product Owner may have settled the question already, and its reply is still wanted.
  const isRead =
    answered.status === 'open' ||
    (answered.answer !== text && (await conversation.wasPassedOn(position)));
  if (!isRead) return { answered, replies: [] };

  await showingSteps(client, target.id, () => conversation.outcomeOf(position));
  // A message's id begins with the position of its commit.
  const replies = (await conversation.read()).filter(
    ({ id, author }) => parseInt(id) >= position && author !== 'owner',
  );
  await writeBack(opened, client.position);
  return { answered: await client.call('getQuestion', target), replies };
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
