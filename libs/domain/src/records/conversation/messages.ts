import type { Author, NoticeLevel } from '@bloom/contracts';
import type { Recorder } from '../../kernel/recorder.ts';
import type { WithConversation } from './state.ts';

/** Chats hear a notice by its level. The conversation holds every one. */
export function notify(
  recorder: Recorder<WithConversation>,
  level: NoticeLevel,
  text: string,
): void {
  recorder.emit('NoticeRaised', { level, text, posted: true });
  recorder.emit('MessagePosted', { author: 'bloom', text, notice: true });
}

export const tell = (recorder: Recorder<WithConversation>, author: Author, text: string) =>
  recorder.emit('MessagePosted', { author, text });

export function takeWishes(recorder: Recorder<WithConversation>): string {
  const { wishes } = recorder.state.conversation;
  if (wishes.length > 0) recorder.emit('WishesTakenUp', {});
  return wishes.join('\n\n');
}
