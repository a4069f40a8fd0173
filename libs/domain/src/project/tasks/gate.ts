// What follows when work does not pass the gate, whose rules are in git-worker's `gate/`.
import { sure } from '../../kernel/jobs.ts';
import { bullets } from '../../kernel/wording.ts';
import { evidenceBlock } from '../bases/describe.ts';
import type { ProjectRecorder } from '../state.ts';
import { giveUp, sendBack } from './escalation.ts';
import type { Task } from './state.ts';
import { ignoredSource } from './steps.ts';

/** What an agent can mend goes back to it. The rest is a question, as is what the agent insists on. */
export function heedGate(recorder: ProjectRecorder, task: Task): void {
  const { unsafe, needsPerson, excusable } = sure(task.work, 'work');
  const text = sure(unsafe ?? undefined, 'refusal');
  const insists = excusable?.every((path) => task.gate.sentBack.includes(path));
  const isLastTry = task.counts.attempt + 1 >= recorder.state.settings.maxAttempts;
  if (needsPerson || (excusable && (insists || isLastTry || task.byHand))) {
    const asking = { evidence: evidenceBlock(text), mayAccept: excusable !== undefined };
    return giveUp(recorder, task.spec.id, 'Its work cannot land as it is.', asking);
  }
  sendBack(recorder, task.spec.id, { reason: 'unsafe_commit', text }, 'attempt');
}

export function tellOfIgnored(recorder: ProjectRecorder, task: Task): void {
  const text = bullets(ignoredSource(task));
  sendBack(recorder, task.spec.id, { reason: 'ignored_files', text }, 'nothing');
}
