import {
  type SessionBrief,
  takeBlocks,
  type TaskBrief,
  TESTER_LOG,
  type TesterBrief,
  threadOf,
} from '@bloom/contracts';

export type Brief = TaskBrief | SessionBrief | TesterBrief;

export const isTask = (brief: Brief): brief is TaskBrief => 'task' in brief;

export const isTester = (brief: Brief): brief is TesterBrief => 'role' in brief;

export const isSession = (brief: Brief): brief is SessionBrief => 'session' in brief;

/** A session's mode, model and rules, which hold for the rework of its workspace's merge too. */
export function settingsOf(brief: Brief) {
  if (isSession(brief)) return brief;
  return isTask(brief) ? brief.settings : undefined;
}

/** Whose turn it is, in transcripts, the ledger and agents' tokens. */
export function threadName(brief: Brief): string {
  if (isSession(brief)) return threadOf(brief.session);
  return isTask(brief) ? brief.task.id : TESTER_LOG;
}

const SUBJECT_CHARACTERS = 72;

/** The subject of the commit that holds a turn's work. A task's title is kept for its landing. */
export function commitSubject(brief: Brief): string {
  if (!isSession(brief)) return `Work on ${threadName(brief)}`;
  const line = [...(brief.prompt.text.trim().split('\n', 1)[0] ?? '').trim()];
  return line.length > SUBJECT_CHARACTERS
    ? `${line
        .slice(0, SUBJECT_CHARACTERS - 1)
        .join('')
        .trimEnd()}…`
    : line.join('');
}

/** Takes out of an agent's reply the commit message that it gave in a block labelled `commit`. */
export function statedMessage(reply: string): { message: string | undefined; rest: string } {
  const { blocks, rest } = takeBlocks(reply, ['commit']);
  const message = blocks.commit;
  return message ? { message, rest: rest || message } : { message: undefined, rest: reply };
}
