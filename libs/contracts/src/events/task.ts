import { z } from 'zod';
import { Change, Fingerprints, Return, Verification, Workspace } from '../delivery.ts';
import { ImportedWork } from '../jobs/git.ts';
import { Feedback, Permission, TurnResult } from '../jobs/workspace.ts';
import { CommitId } from '../names.ts';
import { Review } from '../planning.ts';
import { TaskSummary } from '../summary.ts';
import { event } from './definition.ts';
import { Specialist, SpecialistResult } from '../team.ts';

const task = { task: z.string() };
/** A step in a workspace is taken for its task or, with no `task`, for a person who works there. */
const whose = { task: z.string().optional(), workspace: z.string().optional() };
const whoseTurn = { ...whose, inSession: z.string().optional() };
const change = { change: z.string() };

export const taskEvents = {
  TaskAssigned: event('A person, or the rule of the team, chose who does a task.', {
    ...task,
    agent: z.string(),
  }),
  TaskStarted: event('A ready task was taken up. `agent` is null where a person did the work.', {
    ...task,
    agent: z.string().nullable(),
  }),
  TaskBlocked: event('A task needs a person.', { ...task, reason: z.string() }),
  TaskReset: event('A task was queued again, keeping its branch.', task),
  TaskCancelled: event('A task was given up, keeping its branch.', {
    ...task,
    /** The plan no longer has it. */
    retired: z.boolean().optional(),
  }),
  TaskDone: event('A task was delivered or, where there was nothing to deliver, declared done.', {
    ...task,
    how: z.enum(['merged', 'merged_by_person', 'nothing_to_merge', 'declared']),
  }),
  NoteAdded: event('Someone left a note on a task.', {
    ...task,
    text: z.string(),
    author: z.string(),
  }),
  RevertRequested: event('A task was made to undo another.', {
    ...task,
    reverts: z.string(),
    commit: CommitId,
  }),
  ProjectRevertRequested: event('All that the project has landed is to be taken out.', {}),
  ProjectRevertPlanned: event("These tasks take out the project's work, one for each repo.", {
    tasks: z.array(z.string()),
  }),
};

export const attemptEvents = {
  AttemptStarted: event('An agent was given a try at a task.', { ...task, attempt: z.int() }),
  WorkspaceCut: event('A workspace has its folder.', { task: whose.task, workspace: Workspace }),
  SetupRan: event("The repo's `setup` ran in a workspace.", {
    ...whose,
    passed: z.boolean(),
    output: z.string(),
    hosts: z.array(z.string()).optional(),
  }),
  TurnBegan: event('An agent has a slot, and is at work.', task),
  DoneClaimed: event('An agent said that it is done. Only delivery makes it so.', {
    ...task,
    summary: z.string(),
  }),
  TurnEnded: event('An agent stopped, and its work was committed.', {
    ...whoseTurn,
    ...TurnResult.shape,
    /** The task's summary with this turn in it, and the turn's own words. Older logs lack it. */
    soFar: TaskSummary.extend({ reply: z.string() }).optional(),
  }),
  StepFinished: event("One of a task's steps is behind it.", { ...task, step: z.string() }),
  AgentAnswered: event('An agent has an answer to read in its next turn.', {
    ...task,
    text: z.string(),
  }),
  PermissionAnswered: event('A person allowed or denied a call, and with `rule` all like it.', {
    ...whoseTurn,
    permission: Permission,
    allowed: z.boolean(),
    rule: z.string().optional(),
    advice: z.string().optional(),
  }),
  WorkHandedIn: event('The work goes on to verification and review.', task),
  WorkImported: event("A workspace's work is on its branch in the repo.", {
    ...whose,
    /** For a task: what is to be verified and reviewed. */
    work: ImportedWork.nullable(),
    /** For a person: the head that was saved, or why it was not. */
    saved: z.object({ head: CommitId.nullable(), refusal: z.string().optional() }).optional(),
  }),
  GateAnswered: event('A person had the gate look at the work again, and allowed these paths.', {
    ...task,
    allowed: z.array(z.string()),
    by: z.string(),
  }),
  WorkVerified: event('`verify` ran on the work.', { ...task, verification: Verification }),
  WorkReviewed: event('The Product Owner reviewed the work.', {
    ...task,
    head: CommitId.nullable(),
    review: Review,
  }),
  PanelConvened: event('The specialists are to look at this head.', {
    ...task,
    head: CommitId,
    roster: z.array(Specialist),
  }),
  SpecialistReported: event('A specialist gave its result, or failed to.', {
    ...task,
    result: SpecialistResult,
  }),
  ReviewOverruled: event('The owner accepted work that review had not.', {
    ...task,
    by: z.string(),
  }),
  WorkSignedOff: event('A person approved the work.', { ...task, by: z.string() }),
  WorkSentBack: event('The task needs another turn. `spends` names the cap that this counts to.', {
    ...task,
    feedback: Feedback,
    spends: z.enum(['attempt', 'round', 'conflict', 'nothing']),
    mergeIn: CommitId.optional(),
    /** `verify` ran past its time limit. */
    timedOut: z.boolean().optional(),
    /** A turn is running, and cannot read this, so another follows it. */
    duringTurn: z.boolean().optional(),
  }),
  WorkParked: event('The work fails `verify`, but so does its base. It waits, at no cost.', {
    ...task,
    evidence: z.string(),
  }),
  WorkUnparked: event('The base is green, so the merge queue can judge the work.', task),
  WorkspaceRemoved: event("A merged task's folder was removed, unless `kept` says why not.", {
    ...task,
    kept: z.string().nullable(),
  }),
  BranchesTidied: event("A workspace's branches were deleted or, with `kept`, could not be.", {
    ...whose,
    deleted: z.array(z.string()),
    kept: z.boolean().optional(),
  }),
};

export const changeEvents = {
  ChangeOffered: event('A change was sent to the merge queue.', {
    change: Change,
    /** The keys of the decisions that bound its task. */
    decisions: z.array(z.string()).optional(),
  }),
  ChangeWaiting: event(
    'The merge queue cannot move the branch yet or, with no `reason`, now can.',
    {
      ...change,
      reason: z.string().nullable(),
      /** False where the wait ends by itself. */
      needsPerson: z.boolean().optional(),
    },
  ),
  ChangeRecalled: event('The merge queue was asked to give a change back.', change),
  ChangeDropped: event('A recalled change left the queue without landing.', change),
  ChangeReturned: event('The merge queue would not land a change.', { ...change, ...Return.shape }),
  ChangeLanded: event('A change is on its target.', {
    ...change,
    commit: CommitId,
    path: z.string().optional(),
    flaky: z.boolean(),
    fingerprints: Fingerprints,
  }),
};
