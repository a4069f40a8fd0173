import type { Change, Convention } from '@bloom/contracts';
import { draftMessage, withTrailers } from '@bloom/git';

/** commitlint's stricter preset allows no more. */
const DOCUMENT_SUBJECT_CHARACTERS = 72;

/** The message of the commit that lands `change`. `squashed` is the head that it stands in for. */
export function commitMessage(change: Change, convention?: Convention, squashed?: string): string {
  const trailers = { ...change, squashed, keepsOwn: change.message !== undefined };
  return withTrailers(change.message ?? draftFor(change, convention), trailers);
}

function draftFor(change: Change, convention: Convention | undefined): string {
  if (change.task !== undefined || !convention?.typed) return draftMessage(change, convention);
  // No agent is there to shorten the subject of one of Bloom's own documents.
  const room = DOCUMENT_SUBJECT_CHARACTERS - 'docs: '.length;
  const { subject, body } = change;
  if (subject.length <= room) return draftMessage({ subject, body, type: 'docs' }, convention);
  const start = subject.slice(0, room).replace(/ \S*$|\S$/u, '…');
  return draftMessage({ subject: start, body: `${subject}\n\n${body}`, type: 'docs' }, convention);
}
