import type { Feedback } from '@bloom/contracts';
import { evolveBy, update } from '../../kernel/recorder.ts';
import type { Progress, Task } from './state.ts';

const REVIEWS_KEPT = 10;

const MAY_STAND: Feedback['reason'][] = [
  'comments',
  'checks_failed',
  'ignored_files',
  'unsafe_commit',
  'no_failing_test',
];

export const freshCounts = (): Task['counts'] => ({ attempt: 0, round: 0, conflict: 0 });

export const noProgress = (): Progress => ({
  handedIn: false,
  verified: false,
  reviewed: false,
  signedOff: false,
  landed: [],
});

/** The fields of a task whose work has just been handed in, from wherever it came. */
export const handedIn = () => ({ progress: { ...noProgress(), handedIn: true }, feedback: [] });

/** Folds what happens to a task's work, from its workspace to its landing. */
export const evolveWork = evolveBy<Task>({
  AttemptStarted: ({ attempt }) => ({ attempts: attempt, attemptOver: false }),
  WorkspaceCut({ workspace }, task) {
    const { branch, base } = workspace;
    return { workspace, branch, setupRan: false, resumed: isOwnWork(task, base) };
  },
  SetupRan({ passed, output }, task) {
    task.setupRan = true;
    if (!passed) task.feedback.push({ reason: 'setup_failed', text: output });
  },
  JobRequested({ type }, { claim, earlierClaim }) {
    if (type !== 'RunTurn') return;
    return { answerUnread: false, claim: undefined, earlierClaim: claim || earlierClaim };
  },
  TurnBegan: () => ({ begun: true }),
  DoneClaimed: ({ summary }) => ({ claim: summary }),
  TurnEnded({ repeated, soFar, session, work, ...turn }, task) {
    const { stepsFinished, feedback, summary, caveats } = task;
    if (work)
      task.beforeTurn = { stepsFinished, feedback: [...feedback], summary, caveats: [...caveats] };
    if (soFar) {
      const { head, ...said } = soFar;
      update(task, { ...said, summaryHead: head });
    } else if (!task.byHand || !task.agent) {
      // In an older log, a turn's words replaced the summary.
      const claim = task.claim ?? (repeated && task.earlierClaim);
      task.reply = task.summary = claim || turn.summary || summary;
    }
    const spent = { claim: undefined, earlierClaim: undefined, permission: undefined };
    return { ...spent, session: session ?? task.session, turnWork: work, imported: work === null };
  },
  StepFinished: (_, { stepsFinished, feedback }) => ({
    stepsFinished: stepsFinished + 1,
    feedback: feedback.filter(({ reason }) => reason === 'setup_failed'),
  }),
  AgentAnswered({ text }, task) {
    task.feedback.push({ reason: 'answer', text });
    task.answerUnread = true;
  },
  PermissionAnswered: ({ permission, allowed }) => ({ permission: { ...permission, allowed } }),
  WorkHandedIn(_, { spec, byHand, workspace, reverts }) {
    // With no workspace, a person's work is on the branch in the repo, if anywhere.
    const isOnBranch = byHand && !workspace && spec.repo && !reverts;
    const toImport = isOnBranch && { imported: false, turnWork: null };
    return { ...handedIn(), stepsFinished: spec.steps.length, ...toImport };
  },
  WorkImported: ({ work }) => ({ imported: true, work: work ?? undefined, beforeTurn: undefined }),
  GateAnswered({ allowed }, task) {
    task.gate.allowed.push(...allowed);
    task.imported = false;
  },
  WorkVerified({ verification }, { gate, progress }) {
    const { outcome, output, made = [], editedTests } = verification;
    gate.built = [...new Set([...gate.built, ...made])];
    update(progress, { verified: outcome !== 'failed', editedTests });
    // An earlier yes was given without knowing of this.
    if (editedTests?.failure !== undefined) progress.signedOff = false;
    return { verification, ...(outcome === 'flaky' && { lastFailure: output }) };
  },
  WorkReviewed({ review, head }, task) {
    task.reviews = [...task.reviews, review].slice(-REVIEWS_KEPT);
    task.progress.reviewed = review.approved;
    task.reviewed = { head, count: (task.reviewed?.count ?? 0) + 1 };
  },
  ReviewOverruled(_, { progress }) {
    update(progress, { handedIn: true, reviewed: true });
    return { feedback: [], counts: freshCounts() };
  },
  WorkSignedOff: (_, { progress }) => update(progress, { signedOff: true }),
  WorkSentBack({ feedback, spends, mergeIn, timedOut, duringTurn }, task, { time }) {
    // Work that only met a moved or broken base, a comment or a flaky check may come back as it was.
    // So may work that the gate judges again.
    const mayStand =
      mergeIn !== undefined || timedOut === true || MAY_STAND.includes(feedback.reason);
    if (feedback.reason === 'unsafe_commit') task.gate.sentBack = task.work?.excusable ?? [];
    if (feedback.reason === 'ignored_files') task.gate.toldOfIgnored = true;
    if (feedback.reason === 'no_failing_test') task.toldOfTest = true;
    if (task.progress.handedIn) task.refusedHead = mayStand ? undefined : task.work?.head;
    task.progress.handedIn = false;
    delete task.progress.parked;
    if (feedback.reason === 'verify_failed') task.lastFailure = feedback.text;
    if (feedback.reason === 'conflict') task.conflictedAt ??= time;
    if (timedOut) task.timedOut = true;
    if (duringTurn) task.answerUnread = true;
    task.byHand = false;
    task.mergeIn = mergeIn ?? task.mergeIn;
    const repeats = ({ reason }: typeof feedback) =>
      reason === feedback.reason && reason !== 'owner' && reason !== 'comments';
    task.feedback = [...task.feedback.filter((old) => !repeats(old)), feedback];
    if (spends !== 'nothing') task.counts[spends]++;
    if (spends === 'attempt') task.attemptOver = true;
  },
  WorkParked: ({ evidence }, { progress }) => update(progress, { parked: evidence }),
  WorkUnparked(_, { progress, counts }) {
    delete progress.parked;
    // The merge queue will verify it, but not with its base's tests.
    progress.verified ||= !progress.editedTests;
    counts.conflict++;
  },
  ChangeLanded({ commit }, { progress }) {
    progress.landed.push(commit);
    return { conflictedAt: undefined };
  },
  TaskReset() {
    const moot = { permission: undefined, timedOut: undefined, leftover: undefined };
    const place = { conflictedAt: undefined };
    return { ...place, progress: noProgress(), counts: freshCounts(), attemptOver: true, ...moot };
  },
  TaskDone(_, task) {
    if (task.workspace) task.leftover = { stage: 'workspace' };
    else if (task.work ?? task.progress.landed[1]) task.leftover = { stage: 'branches' };
    return { refusedHead: task.work?.head, stepsFinished: 0, feedback: [] };
  },
  WorkspaceRemoved({ kept }, { leftover }) {
    if (kept !== null) return { leftover: undefined };
    return { workspace: undefined, leftover: leftover && { stage: 'branches' } };
  },
  BranchesTidied: () => ({ leftover: undefined }),
});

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
  const { feedback, ...before } = task.beforeTurn;
  Object.assign(task, { imported: true, progress: noProgress(), ...before, reply: '' });
  // What came after the turn is kept too: it may be a person's word.
  const isNew = ({ text }: Feedback) => !feedback.some((earlier) => earlier.text === text);
  task.feedback = [...feedback, ...task.feedback.filter(isNew)];
  task.byHand = false;
  delete task.beforeTurn;
}
