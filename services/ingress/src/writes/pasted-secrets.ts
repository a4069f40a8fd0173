import { credentialsOf, type Whose } from '@bloom/access';
import type { ServiceContext } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { type Host, redactor, Secrets, surveyHost } from '@bloom/sandbox';

let host: Host | undefined;

export const knownSecrets = (
  { env }: Pick<ServiceContext, 'env'>,
  variables?: Record<string, string>,
) => new Secrets({ env, host: (host ??= surveyHost()), variables });

const byShape = redactor([]);

/** By their shape, or as one of Bloom's own. A short value is not looked for: a member could guess it so. */
export function withoutPastedSecrets(text: string, known: Secrets): string {
  return known.isIn(text) ? known.redact(text) : byShape(text);
}

export const PASTED_SECRET =
  'That holds a key or a token, which the log would keep for ever, so Bloom did not take it. ' +
  "The dashboard's Credentials page, or `bloom credential set`, stores one safely.";

/** Someone who is told that a token is missing may well paste it into the conversation. */
export async function refusePastedSecrets(
  context: ServiceContext,
  whose: Whose,
  body: unknown,
): Promise<void> {
  const texts = textsOf(body);
  if (texts.length === 0) return;
  // A store that cannot be read must not keep its owner from answering the question about that.
  const known = knownSecrets(context, await credentialsOf(context, whose).catch(() => ({})));
  if (texts.some((text) => withoutPastedSecrets(text, known) !== text)) {
    throw new HttpProblem(422, PASTED_SECRET);
  }
}

function textsOf(body: unknown): string[] {
  const { text, message, prompt, value, document } = (body ?? {}) as Record<string, unknown>;
  const own = [text, message, prompt, value].filter((words) => typeof words === 'string');
  return document ? [...own, ...textsOf(document)] : own;
}
