import type { RequestError } from '@agentclientprotocol/sdk/unstable';
import type { Failure } from '@bloom/contracts';
import { resetInNotice } from '@bloom/llm';
import type { Profile } from './known-agents.ts';

const AUTH_REQUIRED = -32000;
/** For a limit whose words name no reset. Meeting the limit again costs nothing. */
const LIMIT_WAIT_MS = 5 * 60_000;

// The protocol has a code only for signing in; the rest is told by the provider's words.
const LIMIT = /\b429\b|too many requests|(rate|usage)[ _-]?limit|quota/i;
const REFUSED = /\b401\b|unauthori[sz]ed|authenticat|api[ _-]?key|logged out|credit balance/i;
const NETWORK =
  /\b(50[0234]|529)\b|overloaded|ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|fetch failed|(cannot|unable to) connect|connection (error|failed|reset|refused)|disconnected/i;

export const wordsOf = ({ message, data }: RequestError) =>
  data === undefined ? message : `${message} ${JSON.stringify(data)}`;

/** The trouble in an agent's error that is not the work's fault, if any. */
export function failureIn(error: RequestError, { name, signInHelp }: Profile): Failure | null {
  const said = wordsOf(error).slice(0, 1000);
  const refused = `${name} has no sign-in or key that works (${said}). ${signInHelp}`;
  // Limits go first, as some agents report a used-up plan as a need to sign in.
  if (LIMIT.test(said)) {
    const now = Date.now();
    const stated = resetInNotice(said, now) ?? NaN;
    const resetsAt = new Date(stated > now ? stated : now + LIMIT_WAIT_MS).toISOString();
    return { kind: 'limit', message: `${name} has reached a limit (${said}).`, resetsAt };
  }
  if (error.code === AUTH_REQUIRED || REFUSED.test(said)) {
    return { kind: 'credential', message: refused };
  }
  if (!NETWORK.test(said)) return null;
  return { kind: 'environment', message: `${name} could not reach its model (${said}).` };
}
