import { clearFailures } from '../../kernel/jobs.ts';
import { withdrawQuestions } from '../questions/asking.ts';
import type { ProjectRecorder } from '../state.ts';

/** A message that answers no question. */
export function overhear(recorder: ProjectRecorder, text: string, by: string): void {
  const { open } = recorder.state.questions;
  recorder.emit('MessagePosted', { author: 'owner', by, text, unheard: true });
  // The message may be just what a draft that kept failing was missing.
  for (const { purpose, question } of open) {
    if (purpose.kind !== 'trouble' || purpose.job.kind !== 'node') continue;
    withdrawQuestions(recorder, (other) => other.question === question);
    clearFailures(recorder, purpose.job);
  }
}
