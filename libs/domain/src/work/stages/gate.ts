// What follows when work does not pass the gate, whose rules are in git-worker's `gate/`.
import { evidenceBlock } from '../../kernel/excerpt.ts';
import { sure } from '../../kernel/jobs.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { bullets } from '../../kernel/wording.ts';
import type { Work } from '../history/state.ts';
import { giveUp, sendBack } from '../tasks/escalation.ts';
import { ignoredSource, mustTellOfIgnored, type Task } from '../tasks/state.ts';
import type { Stage } from './stage.ts';

export const gate: Stage = {
  shows: 'verifying',
  next: (_, task) =>
    task.work?.unsafe ? { record: (recorder) => takeRefusal(recorder, task) } : undefined,
};

export const ignoredFiles: Stage = {
  shows: 'verifying',
  next: (_, task) =>
    task.progress.landed.length === 0 && mustTellOfIgnored(task)
      ? { record: (recorder) => tellOfIgnored(recorder, task) }
      : undefined,
};

/** What an agent can mend goes back to it. The rest is a question, as is what the agent insists on. */
function takeRefusal(recorder: Recorder<Work>, task: Task): void {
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

export function tellOfIgnored(recorder: Recorder<Work>, task: Task): void {
  const text = bullets(ignoredSource(task));
  sendBack(recorder, task.spec.id, { reason: 'ignored_files', text }, 'nothing');
}
