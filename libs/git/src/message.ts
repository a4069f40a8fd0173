import type { Change, Convention } from '@bloom/contracts';
import { conventional, type SubjectType } from './subjects.ts';

/** The address on commits that Bloom and its agents make in workspaces. */
export const BLOOM_EMAIL = 'bloom@localhost';

export const authorName = (agent?: string) => (agent ? `Bloom (${agent})` : 'Bloom');

/** Within the limits of the usual message linters. */
const LINE_CHARACTERS = 72;

/** A line that git would read as one of Bloom's trailers, or as the end of the message. */
const MISLEADING = /^\s*(bloom-[\w-]*\s*:|---|\S -+ >8)/i;
const OWN_TRAILER = /^(Bloom-[\w-]+: .*|Co-authored-by: Bloom \(.*)\n( .*\n)*/gm;
const ENDS_IN_TRAILERS = /\n\n([\w-]+: .*\n?)+$/;

export const oneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

const linesOf = (text: string) =>
  text.split(/\r\n|[\n\r\u2028\u2029]/).map((line) => line.replace(/(?!\t)\p{Cc}/gu, ''));

/** Breaks a long line at spaces. `indent` starts each line after the first. */
function wrapped(line: string, indent = ''): string[] {
  const lines: string[] = [];
  for (const word of line.split(/(?<=\S) (?=\S)/)) {
    const last = lines.at(-1);
    if (last === undefined) lines.push(word);
    else if (last.length + word.length >= LINE_CHARACTERS) lines.push(indent + word);
    else lines[lines.length - 1] = `${last} ${word}`;
  }
  return lines;
}

/** A subject in the repo's convention and a wrapped body, with no trailers yet. */
export function draftMessage(
  { subject, body, type }: { subject: string; body: string; type?: SubjectType },
  convention: Convention | undefined,
): string {
  const lines = linesOf(body).flatMap((line) => wrapped(line));
  const title = conventional(oneLine(subject) || 'Land a change', convention, type);
  return `${title}\n\n${lines.join('\n').trim()}`.trim();
}

export interface Trailers extends Pick<Change, 'id' | 'project' | 'task' | 'requirements'> {
  /** The head of the work, where this commit stands in for the work's own commits. */
  squashed?: string;
  /** Who is credited for a squash, since its author is the owner. */
  agent?: string;
  /** The text was written as a commit message, so trailers at its end are meant as such. */
  keepsOwn?: boolean;
}

/** Ends a message with Bloom's trailers, and quotes whatever in it would pass for one. */
export function withTrailers(message: string, trailers: Trailers): string {
  const { id, project, task, requirements, squashed, agent, keepsOwn } = trailers;
  const text = linesOf(message.trim())
    .map((line) => (MISLEADING.test(line) ? `> ${line}` : line))
    .join('\n');
  const lines = Object.entries({
    'Bloom-Project': project,
    'Bloom-Task': task,
    'Bloom-Requirements': requirements.join(', '),
    'Bloom-Change': id,
    'Bloom-Squashed': squashed,
    'Co-authored-by': squashed && agent && `${authorName(agent)} <${BLOOM_EMAIL}>`,
  }).flatMap(([key, value]) => {
    if (!value) return [];
    const line = `${key}: ${oneLine(value)}`;
    return key === 'Bloom-Requirements' ? wrapped(line, ' ') : line;
  });
  // git reads trailers only in the last paragraph, so the message's own must share it.
  return `${text}${keepsOwn && ENDS_IN_TRAILERS.test(text) ? '\n' : '\n\n'}${lines.join('\n')}\n`;
}

/** Undoes `withTrailers`, and keeps what a hook has added since. */
export const withoutTrailers = (message: string) =>
  `${message}\n`
    .replace(OWN_TRAILER, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
