import { type SessionBrief, type TaskBrief, threadOf } from '@bloom/contracts';

export type Brief = TaskBrief | SessionBrief;

export const isSession = (brief: Brief): brief is SessionBrief => 'session' in brief;

/** Whose turn it is, in transcripts, the ledger and agents' tokens. */
export const threadName = (brief: Brief) =>
  isSession(brief) ? threadOf(brief.session) : brief.task.id;

const SUBJECT_CHARACTERS = 72;

/** The subject of the commit that holds a turn's work. */
export function commitSubject(brief: Brief): string {
  if (!isSession(brief)) return brief.task.title;
  const line = [...(brief.prompt.text.trim().split('\n', 1)[0] ?? '').trim()];
  return line.length > SUBJECT_CHARACTERS
    ? `${line
        .slice(0, SUBJECT_CHARACTERS - 1)
        .join('')
        .trimEnd()}…`
    : line.join('');
}
