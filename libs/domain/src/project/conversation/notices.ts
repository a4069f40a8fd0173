import type { NoticeLevel } from '@bloom/contracts';
import type { ProjectRecorder } from '../state.ts';

/** Chats hear a notice by its level. The conversation holds every one. */
export function notify(recorder: ProjectRecorder, level: NoticeLevel, text: string): void {
  recorder.emit('NoticeRaised', { level, text, posted: true });
  recorder.emit('MessagePosted', { author: 'bloom', text, notice: true });
}
