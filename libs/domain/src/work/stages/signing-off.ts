import type { ImportedWork } from '@bloom/contracts';
import type { Answer, Next } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { bullets, code, oneLine, paragraphs, some } from '../../kernel/wording.ts';
import type { Work } from '../history/state.ts';
import { isNotAsMerged, sinceApproval } from '../tasks/approvals.ts';
import { describeEditedTests, hasUnexplainedEdits } from '../tasks/edited-tests.ts';
import { blockTask, finishTask } from '../tasks/endings.ts';
import { isCarrier, type Route } from '../tasks/route.ts';
import { hasChange, type Task } from '../tasks/state.ts';
import { isWritten, needsClient, type Stage } from './stage.ts';

/** A task for a person alone. */
export const checkpoint: Stage = {
  shows: 'awaiting_client',
  next(_, { spec }) {
    if (spec.doneBy !== 'person' || isCarrier(spec)) return;
    const { id: task, title, instructions, acceptanceCriteria } = spec;
    const text = paragraphs(
      title,
      instructions.trim(),
      bullets(acceptanceCriteria),
      'Is this done?',
    );
    return { ask: { type: 'yes_no', task, text, purpose: { kind: 'checkpoint', task } } };
  },
};

export function answerCheckpoint(
  recorder: Recorder<Work>,
  { task }: { task: string },
  answer: Answer,
): void {
  if (answer.choice === 'yes') return finishTask(recorder, task, 'declared');
  const reason = answer.detail || 'The answer was no.';
  blockTask(recorder, task, reason);
}

/** The gate of `checkpoint: true`, of `merge: manual` and of the client's kinds, for code. */
export const signingOff: Stage = {
  shows: 'awaiting_client',
  next(state, task, route) {
    const isManual = hasChange(task) && (state.settings.merge === 'manual' || isNotAsMerged(task));
    const gated = needsClient(state, task) || task.spec.doneBy === 'person' || isManual;
    const needed = (isWritten(task) && gated) || hasUnexplainedEdits(task);
    return needed ? askToSignOff(task, route) : undefined;
  },
};

export function askToSignOff(task: Task, route: Route | undefined): Next<Work> {
  const { spec, work, reviews, summary, progress } = task;
  if (progress.signedOff) return;
  const merging = route && work && hasChange(task);
  const text = paragraphs(
    `${spec.id} (${oneLine(spec.title)}) is ready for you.`,
    reviews.at(-1)?.summary ?? summary,
    merging && `It changes ${some(work.files, 10)}. To read it: ${whereToRead(route, work)}`,
    merging && sinceApproval(task),
    describeEditedTests(task),
    `${merging ? `Merge it into ${route.targets.map(code).join(', then ')}` : 'Is it done'}? If not, say what to change.`,
  );
  const purpose = { kind: 'sign_off', task: spec.id } as const;
  return { ask: { type: 'approval', task: spec.id, purpose, text } };
}

/** With several hosts the branch is in no checkout that a person has. */
const whereToRead = ({ repo }: Route, { base, head }: ImportedWork) =>
  repo.shared
    ? `open the task in the dashboard (${code('bloom open')}).`
    : `${code(`git diff ${base.slice(0, 10)} ${head.slice(0, 10)}`)} in ${repo.path}`;
