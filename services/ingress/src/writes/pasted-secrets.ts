import { HttpProblem } from '@bloom/http';
import { redactor } from '@bloom/sandbox';

/** By their shape alone: a match with a stored value would tell a member what that value is. */
export const withoutPastedSecrets = redactor([]);

export const PASTED_SECRET =
  'That holds a key or a token, which the log would keep for ever, so Bloom did not take it. ' +
  "The dashboard's Credentials page, or `bloom credential set`, stores one safely.";

/** Someone who is told that a token is missing may well paste it into the conversation. */
export function refusePastedSecrets(body: unknown): void {
  const { text, message, prompt, value, document } = (body ?? {}) as Record<string, unknown>;
  if (document) refusePastedSecrets(document);
  for (const words of [text, message, prompt, value]) {
    if (typeof words === 'string' && withoutPastedSecrets(words) !== words) {
      throw new HttpProblem(422, PASTED_SECRET);
    }
  }
}
