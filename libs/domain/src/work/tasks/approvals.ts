// An approval is of one exact change. Work that is handed in anew starts unapproved, and the person
// who is asked again is shown how it differs from what they approved.
import { type Difference, HANDS_ON } from '@bloom/contracts';
import { evolveBy } from '../../kernel/recorder.ts';
import { codeBlock, paragraphs, some } from '../../kernel/wording.ts';
import type { Task } from './state.ts';

export const evolveApprovals = evolveBy<Task>({
  WorkspaceApproved: ({ diff }) => ({ approvedDiff: diff }),
  HandInRequested: () => ({ byHand: true }),
  WorkHandedIn(_, { approvedDiff, spec, progress }) {
    // Its turn has compared the files with the approved diff, or the person took them unseen.
    if (approvedDiff ?? spec.kind === HANDS_ON) progress.asApproved = true;
  },
  WorkImported({ work }, task) {
    if (!task.progress.handedIn || !task.progress.asApproved || !work) return;
    return { approvedDiff: task.approvedDiff ?? `${work.base}..${work.head}`, ...asApproved(task) };
  },
  WorkSignedOff: (_, task) => asApproved(task),
  ReviewOverruled: (_, task) => asApproved(task),
  TaskDone: () => ({ approvedWork: undefined }),
});

/** What the gate has refused must not be quoted later, as one side of a difference. */
const asApproved = ({ work }: Task) =>
  work && !work.unsafe && { approvedWork: { base: work.base, head: work.head } };

/** A person merged the workspace, and the work has since come from elsewhere, as by a push. */
export const isNotAsMerged = (task: Task) =>
  task.approvedDiff !== undefined && !task.progress.asApproved && !isSameChange(task);

/** It is the change that was last approved or, of a feature, published. Only its base is newer. */
export const isSameChange = ({ work }: Task) => work?.difference?.files.length === 0;

export const describeDifference = ({ files, patch, cut }: Difference) =>
  paragraphs(
    `What is new to you is in ${some(files, 20)}${cut ? '. The patch begins' : ''}:`,
    patch && codeBlock(patch),
  );

/** For a question about work of which a person has approved an earlier version. */
export function sinceApproval({ work, progress, approvedWork }: Task): string | undefined {
  const difference = approvedWork && work?.difference;
  if (!difference || progress.asApproved) return;
  return difference.files.length === 0
    ? 'It is the change that you approved before, now on a newer base.'
    : `It has changed since you approved it. ${describeDifference(difference)}`;
}
