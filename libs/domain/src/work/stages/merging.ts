import {
  type Change,
  type ChangeContent,
  type EventData,
  type ImportedWork,
  termsOf,
} from '@bloom/contracts';
import type { Answer, Next } from '../../kernel/process.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { bullets, code, oneLine, paragraphs, some } from '../../kernel/wording.ts';
import { obstacleTo } from '../../records/budget/budget.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { featureOf, mainTarget, withoutForge } from '../../records/project/state.ts';
import { noteBaseMoved } from '../bases/preflight.ts';
import { takeFailedCheck } from '../bases/red.ts';
import { offer, type Offered } from '../delivery/state.ts';
import { revertOf } from '../history/own-changes.ts';
import type { Work } from '../history/state.ts';
import { isNotAsMerged, isSameChange, sinceApproval } from '../tasks/approvals.ts';
import { describeCaveats } from '../tasks/caveats.ts';
import { describeEditedTests, hasUnexplainedEdits } from '../tasks/edited-tests.ts';
import {
  blockTask,
  cancelTask,
  finishTask,
  giveUp,
  MAX_CONFLICTS,
  sendBack,
} from '../tasks/endings.ts';
import { describeFailingTest, lacksFailingTest } from '../tasks/failing-test.ts';
import { isCarrier, type Route, routeOf } from '../tasks/route.ts';
import {
  hasChange,
  isDeliverable,
  isDelivery,
  openPull,
  type Task,
  taskOf,
} from '../tasks/state.ts';
import { isWritten, needsClient, needsPullRequest, nextTarget, type Stage } from './stage.ts';
import { warnOfFlaky } from './verifying.ts';

/** A task for a person alone. */
export const checkpoint: Stage = {
  shows: 'awaiting_client',
  next(_, { spec }) {
    if (spec.doneBy !== 'person' || isCarrier(spec)) return;
    const { id: task, title, instructions, acceptanceCriteria } = spec;
    const criteria = bullets(acceptanceCriteria);
    const text = paragraphs(title, instructions.trim(), criteria, 'Is this done?');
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

/**
 * The gate of `checkpoint: true`, of `merge: manual` and of the client's kinds, for code. `findingsOf`
 * gives what others than the reviewer have found.
 */
export const signingOff = <T extends Task>(
  findingsOf: (task: T) => string | undefined,
): Stage<Work<T>, T> => ({
  shows: 'awaiting_client',
  next(state, task, route) {
    // A feature is asked about once, as a whole, and not again when only its base is newer.
    if (isDelivery(task) && task.approvedWork && isSameChange(task)) return;
    const asks = state.settings.merge === 'manual' && route?.targets.at(-1) !== route?.gathering;
    const isManual = hasChange(task) && (asks || isNotAsMerged(task));
    const gated = needsClient(state, task) || task.spec.doneBy === 'person' || isManual;
    const isDoubtful = hasUnexplainedEdits(task) || isPartlyRead(task) || lacksFailingTest(task);
    if ((isWritten(task) && gated) || isDoubtful)
      return askToSignOff(state, task, route, findingsOf(task));
  },
});

/** The reviewer has approved this very work, but has not read all of it. */
const isPartlyRead = ({ reviews, reviewed, work }: Task) =>
  reviewed?.head === work?.head && reviews.at(-1)?.unread !== undefined;

function askToSignOff(
  state: Work,
  task: Task,
  route: Route | undefined,
  findings?: string,
): Next<Work> {
  const { spec, work, reviews, caveats, progress } = task;
  if (progress.signedOff) return;
  const merging = route && work && hasChange(task);
  const text = paragraphs(
    `${spec.id} (${oneLine(spec.title)}) is ready for you.`,
    reviews.at(-1)?.summary ?? summaryOf(task),
    findings,
    describeCaveats(caveats.map((text) => ({ task: spec.id, text }))),
    merging && `It changes ${some(work.files, 10)}. To read it: ${whereToRead(route, work)}`,
    merging && !task.pull?.fork && `To run it: ${code(`bloom try ${spec.id} -p ${state.id}`)}`,
    merging && sinceApproval(task),
    describeEditedTests(task),
    describeFailingTest(task),
    `${merging ? `Merge it into ${route.targets.map(code).join(', then ')}` : 'Is it done'}? If not, say what to change.`,
  );
  const purpose = { kind: 'sign_off', task: spec.id } as const;
  return { ask: { type: 'approval', task: spec.id, purpose, text } };
}

/** No agent sums up a whole feature: Bloom has, in the task's instructions. */
const summaryOf = (task: Task) => (isDelivery(task) ? task.spec.instructions : task.summary);

/** With several hosts the branch is in no checkout that a person has. */
const whereToRead = ({ repo }: Route, { base, head }: ImportedWork) =>
  repo.shared
    ? `open the task in the dashboard (${code('bloom open')}).`
    : `${code(`git diff ${base.slice(0, 10)} ${head.slice(0, 10)}`)} in ${repo.path}`;

/** A person says that it is done, and has changed nothing. There is nothing to verify or review. */
export const declaredDone: Stage = {
  shows: 'merging',
  next(state, task, route) {
    if (!task.byHand || hasChange(task) || openPull(task)) return;
    return (
      (task.spec.doneBy === 'person' ? askToSignOff(state, task, route) : undefined) ??
      complete(task)
    );
  },
};

/** The last stage. `decisionsOf` gives the keys of the decisions that bind a task. */
export const merging = <State extends Work>(
  decisionsOf: (state: State, task: Task) => string[],
): Stage<State> => ({
  shows: 'merging',
  next(state, task, route) {
    if (nextTarget(task, route) === undefined) return complete(task);
    // A pause recalls a pull request from the queue.
    const paused = needsPullRequest(task, route) ? obstacleTo(state, 'Verify') : undefined;
    return paused ?? ((recorder) => offerWork(recorder, task, decisionsOf(state, task)));
  },
});

export function complete(task: Task): Next<Work> {
  const unmerged = task.byHand && !isDeliverable(task) ? 'declared' : 'nothing_to_merge';
  const how = task.progress.landed.length > 0 ? 'merged' : unmerged;
  return (recorder) => finishTask(recorder, task.spec.id, how);
}

/** Offers the commit that was reviewed. For a task's second target, it offers the first one's merge. */
function offerWork(recorder: Recorder<Work>, task: Task, decisions: string[]): void {
  const { state } = recorder;
  const { spec, progress, work, reverts, takesIn } = task;
  const { repo, branch, targets, base, checks, pulled, gathering } = sure(
    routeOf(state, task),
    'route',
  );
  const target = sure(targets[progress.landed.length], 'target');
  const pull = target === pulled ? sure(openPull(task), 'pull request') : undefined;
  const head = pull?.head ?? progress.landed.at(-1) ?? work?.head;
  const exact = isDelivery(task) ? featureOf(state, repo.name)?.isChecked : undefined;
  const content: ChangeContent = head
    ? { kind: 'work', head, branch: targets[progress.landed.length - 1] ?? branch, exact, takesIn }
    : revertOf(state, task);
  const origin = target === gathering ? mainTarget(repo) : repo.defaultBranch;
  const from = work?.carried ? undefined : targets[progress.landed.length - 1];
  const change = {
    project: state.id,
    task: spec.id,
    repo: pull ? repo : withoutForge(state, repo, target),
    target,
    base: target === targets[0] ? base : origin,
    content,
    subject: oneLine(spec.title),
    body: paragraphs(summaryOf(task), reverts?.commit && `This reverts commit ${reverts.commit}.`),
    requirements: spec.requirements,
    checks,
    pull: pull?.number,
    ...authorship(task),
    ...(from !== undefined && { from }),
    ...(checks && passedTreeOf(task, termsOf({ repo, checks }))),
  };
  offer(recorder, change, decisions);
}

/** A flaky pass is left to the queue, which says so when the work lands. */
const passedTreeOf = ({ verification }: Task, terms: string) =>
  verification?.outcome === 'passed' && verification.terms === terms
    ? { passedTree: verification.tree }
    : {};

/** What the last turn left for the commit, unless the work has come from elsewhere since. */
function authorship({ work, turnWork, agent }: Task): Partial<Change> {
  if (!turnWork || turnWork.head !== work?.head) return {};
  const { message, passedHooks } = turnWork;
  return {
    ...(message && { message }),
    ...(passedHooks && { passedHooks }),
    ...(agent && { agent }),
  };
}

export function takeLanding(
  recorder: Recorder<Work>,
  offered: Offered,
  landed: EventData<'ChangeLanded'>,
) {
  const { task: id, repo, target, checks } = offered.change;
  if (id === undefined) return;
  if (checks) noteBaseMoved(recorder, { repo: repo.name, branch: target });
  if (landed.flaky) warnOfFlaky(recorder, `as ${id} merged`);
  // A change can land before its recall arrives. The task is then done, even if it was stopped.
  const task = taskOf(recorder.state, id);
  const isLast = routeOf(recorder.state, task)?.targets.at(-1) === target;
  if (offered.recalled && isLast && task.phase !== 'done') finishTask(recorder, id, 'merged');
}

export function takeReturn(
  recorder: Recorder<Work>,
  offered: Offered,
  returned: EventData<'ChangeReturned'>,
) {
  const { reason, evidence, timedOut, targetHead: mergeIn } = returned;
  const { task, target } = offered.change;
  if (task === undefined || offered.recalled) return;
  const unmade =
    offered.change.content.kind === 'revert' &&
    'None of the revert is in the workspace yet. Make all of it, in every file, as the task says.';
  switch (reason) {
    case 'trouble':
      return giveUp(recorder, task, `It could not be merged into ${code(target)}. ${evidence}`);
    case 'stale':
      if (taskOf(recorder.state, task).counts.conflict < MAX_CONFLICTS) return;
      return giveUp(recorder, task, `Its pull request keeps changing as it is merged. ${evidence}`);
    case 'updated':
    case 'proposed':
      return;
    case 'needless':
      return dropRevert(recorder, task, evidence);
    case 'conflict': {
      const text = paragraphs(evidence, unmade);
      return sendBack(recorder, task, { reason, text }, 'conflict', { mergeIn });
    }
    case 'base_red':
    case 'verify_failed': {
      const text = paragraphs(
        `Merged with ${target} as it is now, the work fails:`,
        evidence,
        unmade,
      );
      const baseRed = reason === 'base_red';
      return takeFailedCheck(recorder, task, { evidence: text, baseRed, timedOut, mergeIn });
    }
  }
}

function dropRevert(recorder: Recorder<Work>, task: string, why: string): void {
  const text = `Nothing was reverted: ${why}`;
  cancelTask(recorder, task);
  recorder.emit('NoteAdded', { task, text, author: 'bloom' });
  notify(recorder, 'warning', `${task} is cancelled. ${text}`, { kind: 'task', task });
}
