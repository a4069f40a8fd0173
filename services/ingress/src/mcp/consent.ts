import { randomUUID } from 'node:crypto';
import { aggregates, MAX_TEXT, token } from '@bloom/contracts';
import { codeBlock, paragraphs } from '@bloom/domain';
import { send } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { identify } from '../access/identify.ts';
import { read } from '../reads.ts';
import { submit } from '../writes/submit.ts';
import { asWrite, cleaned, commitsOf, type ToolCall } from './call.ts';

const PATIENCE_MINUTES = 10;

export interface Asking {
  project: string;
  workspace?: string;
  /** Follows "wants to". Whatever the caller wrote goes in `code`, or in `quoting`. */
  to: string;
  quoting?: string;
}

/** Null if none came. */
async function answerTo(call: ToolCall, project: string, question: string, after: number) {
  for await (const { events } of commitsOf(call, project, after, PATIENCE_MINUTES * 60_000)) {
    for (const { type, data } of events) {
      if (type === 'QuestionAnswered' && data.question === question) return data.answer;
      if (type === 'QuestionWithdrawn' && data.question === question) return null;
      if (type === 'ProjectDeleted') return null;
    }
  }
  return null;
}

/** In Bloom's name, since an agent whose turn is over can no longer speak. */
const withdraw = ({ log }: ToolCall, project: string, question: string) =>
  send(log, {
    key: `withdraw-${question}`,
    aggregate: aggregates.project(project),
    actor: { kind: 'service', id: 'ingress' },
    command: { type: 'WithdrawConsent', data: { question } },
  });

/** Returns once the project's owner has allowed this one call, and throws otherwise. */
export async function askOwner(call: ToolCall, { project, workspace, to, quoting }: Asking) {
  const { caller } = call;
  const asker = caller.kind === 'agent' ? caller.agent : 'An MCP client';
  const { text } = await cleaned(call, {
    text: paragraphs(`${asker} wants to ${to}.`, quoting && codeBlock(quoting)),
  });
  // The owner must see all that they allow.
  if (text.length > MAX_TEXT)
    throw new HttpProblem(422, 'That is too long to ask about. Send less.');
  const question = `q-${token(randomUUID(), 8)}`;

  let answer: string | null = null;
  try {
    const { position } = await submit(asWrite(call, { id: project }, {}), {
      type: 'AskConsent',
      data: { question, asker, text, workspace },
    });
    answer = await answerTo(call, project, question, position);
  } finally {
    if (answer === null) await withdraw(call, project, question);
  }
  if (answer === null) {
    const silence = `The owner gave no answer in ${PATIENCE_MINUTES} minutes`;
    throw new HttpProblem(409, `${silence}, so nothing was done.`);
  }
  if (!/^allow(:|$)/.test(answer)) {
    throw new HttpProblem(
      403,
      `The owner did not allow it, so nothing was done. They said: ${answer}`,
    );
  }
  // The token may have been revoked a moment before the answer.
  await identify(call, call.request);
}

/** For what only a person may do. An agent asks, and the call is then its project's owner's. */
export async function asPerson(call: ToolCall, asking: Asking): Promise<ToolCall> {
  if (call.caller.kind === 'person') return call;
  await askOwner(call, asking);
  const { owner } = await read(call, 'getProject', { id: asking.project });
  return { ...call, caller: { kind: 'person', id: owner } };
}
