import type { Readable } from 'node:stream';
import type { Redact } from '@bloom/sandbox';

const LONGEST_LINE = 32_000;
const LONGEST_SECRET = 8000;

/** Passes on a stream's text redacted, in whole lines, so that no read cuts a secret in two. */
export function readLines(stream: Readable, redact: Redact, take: (text: string) => void): void {
  let pending = '';
  stream.setEncoding('utf8');
  stream.on('data', (chunk: string) => {
    pending += chunk;
    if (pending.length > LONGEST_LINE) pending = redact(pending);
    const overlong = pending.length > LONGEST_LINE ? pending.length - LONGEST_SECRET : 0;
    const end = Math.max(pending.lastIndexOf('\n') + 1, overlong);
    if (end > 0) take(redact(pending.slice(0, end)));
    pending = pending.slice(end);
  });
  stream.on('close', () => pending && take(redact(pending)));
}
