import type { IncomingHttpHeaders } from 'node:http';
import { Caller } from './caller.ts';
import { sameSecret } from './secrets.ts';

/** Set on an answer by a service that took the secret. A port may since have gone to another. */
export const VOUCHER_ACCEPTED = 'bloom-voucher-accepted';

/** The headers by which ingress, having checked a token, tells an inner service who is calling. */
export const vouchFor = (caller: Caller, secret: string) => ({
  'bloom-secret': secret,
  'bloom-caller': Buffer.from(JSON.stringify(caller)).toString('base64url'),
});

/** Null unless the request came from someone who knows `secret`. */
export function vouchedCaller(headers: IncomingHttpHeaders, secret: string): Caller | null {
  const { 'bloom-secret': presented, 'bloom-caller': caller } = headers;
  if (typeof presented !== 'string' || typeof caller !== 'string') return null;
  if (!sameSecret(presented, secret)) return null;
  return Caller.parse(JSON.parse(Buffer.from(caller, 'base64url').toString()));
}
