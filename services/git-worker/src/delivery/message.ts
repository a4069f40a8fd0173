import type { Change } from '@bloom/contracts';

/** A line that git would read as one of Bloom's trailers, or as the end of the message. */
const MISLEADING = /^\s*(bloom-[\w-]*\s*:|---|\S -+ >8)/i;

const quoted = (line: string) => (MISLEADING.test(line) ? `> ${line}` : line);

export const oneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** The message of the commit that lands `change`. Only its last paragraph holds Bloom's trailers. */
export function commitMessage(change: Change): string {
  const body = change.body
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map((line) => quoted(line.replace(/(?!\t)\p{Cc}/gu, '')))
    .join('\n');
  const trailers = Object.entries({
    'Bloom-Project': change.project,
    'Bloom-Task': change.task ?? '',
    'Bloom-Requirements': change.requirements.join(', '),
    'Bloom-Change': change.id,
  })
    .filter(([, value]) => value !== '')
    .map(([key, value]) => `${key}: ${oneLine(value)}`);
  const subject = quoted(oneLine(change.subject)) || 'Land a change';
  return `${[subject, body.trim(), trailers.join('\n')].filter(Boolean).join('\n\n')}\n`;
}
