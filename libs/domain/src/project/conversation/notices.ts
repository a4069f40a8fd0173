import type { NoticeLevel } from '@bloom/contracts';
import type { ProjectDecision } from '../state.ts';

/** Chats hear a notice by its level. The conversation holds every one. */
export function notify(decision: ProjectDecision, level: NoticeLevel, text: string): void {
  decision.emit('NoticeRaised', { level, text, posted: true });
  decision.emit('MessagePosted', { author: 'bloom', text, notice: true });
}
