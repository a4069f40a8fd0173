import type { NoticeLevel } from '@bloom/contracts';
import type { ProjectDecision } from '../state.ts';

export function notify(decision: ProjectDecision, level: NoticeLevel, text: string): void {
  decision.emit('NoticeRaised', { level, text });
}
