import { forgive } from '../../jobs.ts';
import { withdrawQuestions } from '../questions/asking.ts';
import type { ProjectDecision } from '../state.ts';

/** A message that answers no question. */
export function overhear(decision: ProjectDecision, text: string, by: string): void {
  const { open } = decision.state.questions;
  decision.emit('MessagePosted', { author: 'owner', by, text, unheard: true });
  // The message may be just what a draft that kept failing was missing.
  for (const { purpose, question } of open) {
    if (purpose.kind !== 'trouble' || purpose.job.kind !== 'node') continue;
    withdrawQuestions(decision, (other) => other.question === question);
    forgive(decision, purpose.job);
  }
}
