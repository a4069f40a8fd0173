// An approval is of one exact change. Work that is handed in anew starts unapproved, and the person
// who is asked again is shown how it differs from what they approved.
import { type Difference, type Event, HANDS_ON } from '@bloom/contracts';
import { codeBlock, paragraphs, some } from '../../kernel/wording.ts';
import type { Task } from './state.ts';

export function evolveApprovals(task: Task, { type, data }: Event): void {
  switch (type) {
    case 'WorkspaceApproved':
      task.approvedDiff = data.diff;
      return;
    case 'HandInRequested':
      task.byHand = true;
      return;
    case 'WorkHandedIn':
      // Its turn has compared the files with the approved diff, or the person took them unseen.
      if (task.approvedDiff ?? task.spec.kind === HANDS_ON) task.progress.asApproved = true;
      return;
    case 'WorkImported':
      if (!task.progress.handedIn || !task.progress.asApproved || !data.work) return;
      task.approvedDiff ??= `${data.work.base}..${data.work.head}`;
      return noteApprovedWork(task);
    case 'WorkSignedOff':
    case 'ReviewOverruled':
      return noteApprovedWork(task);
    case 'TaskDone':
      delete task.approvedWork;
      return;
    default:
  }
}

/** What the gate has refused must not be quoted later, as one side of a difference. */
function noteApprovedWork(task: Task): void {
  const { work } = task;
  if (work && !work.unsafe) task.approvedWork = { base: work.base, head: work.head };
}

/** A person merged the workspace, and the work has since come from elsewhere, as by a push. */
export const isNotAsMerged = ({ approvedDiff, progress, work }: Task) =>
  approvedDiff !== undefined && !progress.asApproved && work?.difference?.files.length !== 0;

export const describeDifference = ({ files, patch, cut }: Difference) =>
  paragraphs(
    `What is new to you is in ${some(files, 20)}${cut ? '. The patch begins' : ''}:`,
    patch && codeBlock(patch),
  );

/** For a question about work of which a person has approved an earlier version. */
export function sinceApproval({ work, progress }: Task): string | undefined {
  const difference = work?.difference;
  if (!difference || progress.asApproved) return;
  return difference.files.length === 0
    ? 'It is the change that you approved before, now on a newer base.'
    : `It has changed since you approved it. ${describeDifference(difference)}`;
}
