import type { EditedTests, Event, EventData, Feedback } from '@bloom/contracts';
import type { Progress, Task } from './state.ts';

const REVIEWS_KEPT = 10;

export const freshCounts = (): Task['counts'] => ({ attempt: 0, round: 0, conflict: 0 });

export const noProgress = (): Progress => ({
  handedIn: false,
  verified: false,
  reviewed: false,
  signedOff: false,
  landed: [],
});

/** Folds what happens to a task's work, from its workspace to its landing. */
export function evolveWork(task: Task, { type, data }: Event): void {
  switch (type) {
    case 'AttemptStarted':
      Object.assign(task, { attempts: data.attempt, attemptOver: false });
      return;
    case 'WorkspaceCut':
      Object.assign(task, {
        workspace: data.workspace,
        branch: data.workspace.branch,
        setupRan: false,
        resumed: isOwnWork(task, data.workspace.base),
      });
      return;
    case 'SetupRan':
      task.setupRan = true;
      if (!data.passed) task.feedback.push({ reason: 'setup_failed', text: data.output });
      return;
    case 'JobRequested':
      if (data.type !== 'RunTurn') return;
      if (task.claim) task.earlierClaim = task.claim;
      Object.assign(task, { answerUnread: false, claim: undefined });
      return;
    case 'TurnBegan':
      task.begun = true;
      return;
    case 'DoneClaimed':
      task.claim = data.summary;
      return;
    case 'TurnEnded':
      if (data.repeated) task.claim ??= task.earlierClaim;
      // A turn that only hands in what an agent did, once that is approved, has nothing to add.
      if (!task.byHand || !task.agent) task.summary = task.claim || data.summary || task.summary;
      delete task.claim;
      delete task.earlierClaim;
      task.session = data.session ?? task.session;
      task.turnWork = data.work;
      task.imported = data.work === null;
      if (data.work) {
        task.beforeTurn = { stepsFinished: task.stepsFinished, feedback: [...task.feedback] };
      }
      delete task.permission;
      return;
    case 'StepFinished':
      task.stepsFinished++;
      task.feedback = task.feedback.filter(({ reason }) => reason === 'setup_failed');
      return;
    case 'AgentAnswered':
      task.feedback.push({ reason: 'answer', text: data.text });
      task.answerUnread = true;
      return;
    case 'PermissionAnswered':
      task.permission = { ...data.permission, allowed: data.allowed };
      return;
    case 'WorkHandedIn':
      task.progress = { ...noProgress(), handedIn: true };
      task.feedback = [];
      task.stepsFinished = task.spec.steps.length;
      // With no workspace, a person's work is on the branch in the repo, if anywhere.
      if (task.byHand && !task.workspace && task.spec.repo && !task.reverts) {
        Object.assign(task, { imported: false, turnWork: null });
      }
      return;
    case 'WorkImported':
      Object.assign(task, { imported: true, work: data.work ?? undefined });
      delete task.beforeTurn;
      return;
    case 'GateAnswered':
      task.gate.allowed.push(...data.allowed);
      task.imported = false;
      return;
    case 'WorkVerified':
      task.gate.built = [...new Set([...task.gate.built, ...(data.verification.made ?? [])])];
      task.verification = data.verification;
      task.progress.verified = data.verification.outcome !== 'failed';
      noteEditedTests(task.progress, data.verification.editedTests);
      if (data.verification.outcome === 'flaky') task.lastFailure = data.verification.output;
      return;
    case 'WorkReviewed':
      task.reviews = [...task.reviews, data.review].slice(-REVIEWS_KEPT);
      task.progress.reviewed = data.review.approved;
      task.reviewed = { head: data.head, count: (task.reviewed?.count ?? 0) + 1 };
      return;
    case 'ReviewOverruled':
      Object.assign(task.progress, { handedIn: true, reviewed: true });
      Object.assign(task, { feedback: [], counts: freshCounts() });
      return;
    case 'WorkSignedOff':
      task.progress.signedOff = true;
      return;
    case 'WorkSentBack':
      return sendBack(task, data);
    case 'WorkParked':
      task.progress.parked = data.evidence;
      return;
    case 'WorkUnparked':
      delete task.progress.parked;
      // The merge queue will verify it, but not with its base's tests.
      task.progress.verified ||= !task.progress.editedTests;
      task.counts.conflict++;
      return;
    case 'ChangeLanded':
      task.progress.landed.push(data.commit);
      return;
    case 'TaskReset':
      Object.assign(task, { progress: noProgress(), counts: freshCounts(), attemptOver: true });
      delete task.permission;
      delete task.timedOut;
      delete task.leftover;
      return;
    case 'TaskDone':
      task.refusedHead = task.work?.head;
      task.stepsFinished = 0;
      task.feedback = [];
      if (task.workspace) task.leftover = { stage: 'workspace' };
      else if (task.work) task.leftover = { stage: 'branches' };
      return;
    case 'WorkspaceRemoved':
      if (data.kept === null) delete task.workspace;
      if (data.kept === null && task.leftover) task.leftover.stage = 'branches';
      else delete task.leftover;
      return;
    case 'BranchesTidied':
      delete task.leftover;
      return;
    default:
  }
}

function noteEditedTests(progress: Progress, edits: EditedTests | undefined): void {
  if (edits) progress.editedTests = edits;
  else delete progress.editedTests;
  // An earlier yes was given without knowing of this.
  if (edits?.failure !== undefined) progress.signedOff = false;
}

function isOwnWork({ turnWork, work }: Task, commit: string): boolean {
  if (turnWork && commit === (turnWork.branchHead ?? turnWork.head)) return turnWork.changed;
  return commit === work?.head && work.files.length > 0;
}

/** Its workspace is gone. A turn that was not saved is as if it had not been. */
export function loseWorkspace(task: Task): void {
  delete task.workspace;
  delete task.permission;
  if (task.leftover) task.leftover.stage = 'branches';
  if (task.imported || !task.beforeTurn) return;
  const { stepsFinished, feedback } = task.beforeTurn;
  Object.assign(task, { imported: true, progress: noProgress(), stepsFinished });
  // What came after the turn is kept too: it may be a person's word.
  const isNew = ({ text }: Feedback) => !feedback.some((earlier) => earlier.text === text);
  task.feedback = [...feedback, ...task.feedback.filter(isNew)];
  task.byHand = false;
  delete task.beforeTurn;
}

function sendBack(task: Task, sent: EventData<'WorkSentBack'>): void {
  const { feedback, spends, mergeIn, timedOut } = sent;
  // Work that only met a moved or broken base, a comment or a flaky check may come back as it was.
  // So may work that the gate judges again.
  const mayStand =
    mergeIn !== undefined ||
    timedOut === true ||
    ['comments', 'checks_failed', 'ignored_files', 'unsafe_commit'].includes(feedback.reason);
  if (feedback.reason === 'unsafe_commit') task.gate.sentBack = task.work?.excusable ?? [];
  if (feedback.reason === 'ignored_files') task.gate.toldOfIgnored = true;
  if (task.progress.handedIn) task.refusedHead = mayStand ? undefined : task.work?.head;
  task.progress.handedIn = false;
  delete task.progress.parked;
  if (feedback.reason === 'verify_failed') task.lastFailure = feedback.text;
  if (timedOut) task.timedOut = true;
  task.byHand = false;
  task.mergeIn = mergeIn ?? task.mergeIn;
  const repeats = ({ reason }: typeof feedback) =>
    reason === feedback.reason && reason !== 'owner' && reason !== 'comments';
  task.feedback = [...task.feedback.filter((old) => !repeats(old)), feedback];
  if (spends !== 'nothing') task.counts[spends]++;
  if (spends === 'attempt') task.attemptOver = true;
}
