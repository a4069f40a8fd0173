// A person merges one exact change: the one that they last saw. The turn that hands the work in
// compares the files with it, and where they differ commits nothing, so that they are asked again.
import {
  type Feedback,
  HANDS_ON,
  type PersonAtWork,
  programOf,
  type SessionSettings,
  slug,
  TaskSpec,
  type TurnResult,
} from '@bloom/contracts';
import { findJob, jobFor } from '../../kernel/jobs.ts';
import type { Process } from '../../kernel/process.ts';
import { type Recorder, refuse } from '../../kernel/recorder.ts';
import { code, oneLine, paragraphs, shorten } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { ask, questionsOf, withdrawQuestions } from '../../records/questions/questions.ts';
import { describeDifference } from '../tasks/approvals.ts';
import { finish } from '../tasks/commands.ts';
import { cancelTask, refuseWork } from '../tasks/endings.ts';
import { routeOf } from '../tasks/route.ts';
import { findTask, type Task, taskOf, unusedTaskId } from '../tasks/state.ts';
import {
  findSession,
  findWorkspace,
  liveTaskOf,
  type WithWorkspaces,
  workspaceOf,
  type WorkspaceState,
} from './state.ts';

export const mergesByHand = {
  commands: {
    /** The owner has been shown a workspace's diff, which their next merge is then of. */
    ReviewWorkspace(recorder, data) {
      if (workspaceOf(recorder.state, data.workspace).reviewed === data.diff) return;
      recorder.emit('WorkspaceReviewed', data);
    },
    /** Work reaches a branch in one way only, so merging makes a task of it. */
    MergeWorkspace(recorder, { workspace: id, byAgent, reviewed, standing }, actor) {
      const { state } = recorder;
      const workspace = workspaceOf(state, id);
      // It holds a task's work, which would land here without that task's review and sign-off.
      if (workspace.tries) {
        const advice = 'To have the work changed, answer its question with "no: what to change".';
        return refuse('conflict', `${workspace.name} is only for trying the work. ${advice}`);
      }
      if (!workspace.place || workspace.archiving) {
        const why =
          workspace.phase === 'opening' ? 'is not ready yet' : 'is archived. Restore it first';
        return refuse('conflict', `${workspace.name} ${why}.`);
      }
      if (workspace.task && jobFor(state, { kind: 'tidy', task: workspace.task }))
        return refuse('conflict', `${workspace.name} has merged, and is being cleared away.`);
      const live = liveTaskOf(state, workspace);
      // Asking twice approves nothing new: only a diff that was read replaces an earlier approval.
      const read = reviewed ?? workspace.reviewed;
      const diff = read ?? (live?.approvedDiff ? undefined : standing);
      const approve = (task: string) => {
        if (diff !== undefined) recorder.emit('WorkspaceApproved', { workspace: id, task, diff });
      };

      if (!live) {
        const spec = mergeSpec(state, workspace);
        recorder.emit('TasksPlanned', { tasks: [spec] });
        recorder.emit('WorkspaceOffered', { workspace: id, task: spec.id });
        approve(spec.id);
        // An agent whose mode lets it edit nothing has nothing to finish off.
        const agent = byAgent ? spec.agent : undefined;
        const finishes =
          agent && !whyNoRework(recorder.state, taskOf(recorder.state, spec.id), agent);
        return recorder.emit('TaskStarted', { task: spec.id, agent: finishes ? agent : null });
      }

      const task = live.spec.id;
      if (isAskingAboutChange(state, task) && read !== undefined) {
        withdrawQuestions(recorder, (open) => open.purpose.kind === 'change' && open.task === task);
        approve(task);
        return recorder.emit('HandInRequested', { task });
      }
      if (isAskingAboutChange(state, task)) return;
      const onItsWay =
        live.phase === 'active' && (live.progress.handedIn || live.byHand || byAgent);
      if (onItsWay) return;
      const refusal = finish(recorder, { task }, actor);
      if (refusal) return refusal;
      // The workspace has been archived and restored since the task last had it.
      if (!live.workspace) recorder.emit('WorkspaceOffered', { workspace: id, task });
      approve(task);
    },
  },
  answers: {
    change(recorder, { task, diff }, answer) {
      const { spec, workspace } = taskOf(recorder.state, task);
      if (answer.choice === 'yes') {
        recorder.emit('WorkspaceApproved', { workspace: workspace?.id ?? '', task, diff });
        return recorder.emit('HandInRequested', { task });
      }
      if (spec.kind === HANDS_ON && !answer.detail) return cancelTask(recorder, task);
      refuseWork(recorder, task, answer);
    },
  },
  /** Announces a turn of rework. One that only goes on after a permission or an answer is no news. */
  on(recorder, { type, data }, before) {
    if (type !== 'JobRequested' || data.type !== 'RunTurn' || data.purpose.kind !== 'task') return;
    const task = taskOf(before, data.purpose.task);
    const text = describeRework(recorder.state, task);
    if (text && !task.permission && !task.answerUnread) notify(recorder, 'warning', text);
  },
} satisfies Process<WithWorkspaces>;

export const isAskingAboutChange = (state: WithWorkspaces, task: string) =>
  questionsOf(state, 'change').some((open) => open.task === task);

function mergeSpec(state: WithWorkspaces, workspace: WorkspaceState): TaskSpec {
  const { name, repo, prompt, sessions, task } = workspace;
  const {
    branch,
    base = workspace.base,
    mergeInto = workspace.base,
  } = findTask(state, task)?.spec ?? {};
  return TaskSpec.parse({
    id: unusedTaskId(state, `merge-${slug(name, 30)}`),
    title: name,
    kind: HANDS_ON,
    instructions: paragraphs(
      'The work in this workspace was directed by a person, who now wants it merged. Finish what is half done and mend what is broken. Add nothing else.',
      prompt && `They began by asking:\n${prompt}`,
      'They may have changed course since, so the work is not bound to that.',
    ),
    acceptanceCriteria: ['The change is whole, and breaks nothing that worked.'],
    ...{ repo, base, branch, mergeInto, agent: sessions.at(-1)?.agent },
  } satisfies Partial<TaskSpec>);
}

/** What a task's turn must know of the person in its workspace, if there is one. */
export function personAtWork(state: WithWorkspaces, task: Task): PersonAtWork | undefined {
  const workspace = findWorkspace(state, task.workspace?.id);
  const isTheirs = task.spec.kind === HANDS_ON;
  if (!workspace || !(workspace.steppedIn || isTheirs || task.approvedDiff)) return;
  // With no diff seen, a person who says that it is done, or has an agent finish it, takes it as it is.
  const approved = task.approvedDiff ?? (task.byHand || isTheirs ? 'anything' : 'nothing');
  const coauthor = task.agent ?? workspace.sessions.findLast(({ taken }) => taken > 0)?.agent;
  return { merged: workspace.merged, approved, coauthor };
}

/** The session whose agent reworks a merge, and whose mode, model and rules then hold. */
function sessionOfMerge(state: WithWorkspaces, { spec }: Task) {
  if (spec.kind !== HANDS_ON) return;
  const workspace = Object.values(state.workspaces).find(({ task }) => task === spec.id);
  return workspace?.sessions.at(-1);
}

export function reworkSettings(state: WithWorkspaces, task: Task) {
  const session = sessionOfMerge(state, task);
  if (!session) return;
  // Another agent would not know the session's model.
  const foreign = session.agent !== task.spec.agent && { model: null };
  return { ...session.settings, ...foreign, rules: session.rules };
}

/** The mode that the agent of a running turn is held to. */
export function modeOfTurn(state: WithWorkspaces, job: string): SessionSettings['mode'] {
  const purpose = findJob(state, job)?.purpose;
  const session =
    purpose?.kind === 'session'
      ? findSession(workspaceOf(state, purpose.workspace), purpose.session)
      : purpose?.kind === 'task' && sessionOfMerge(state, taskOf(state, purpose.task));
  return session ? session.settings.mode : 'sandbox';
}

/** Why no agent may take a merge's turn, if its session's mode forbids that. */
export function whyNoRework(state: WithWorkspaces, task: Task, agent: string): string | undefined {
  const session = sessionOfMerge(state, task);
  const mode = session?.settings.mode ?? 'sandbox';
  const neverAsks = programOf(state.settings, agent)?.kind === 'command';
  if (mode === 'sandbox' || (mode !== 'plan' && !neverAsks)) return;
  const why = mode === 'plan' ? 'in which it edits nothing' : 'which it cannot be held to';
  return `It needs more work, and ${agent} may not do that: its session is in ${code(mode)} mode, ${why}. Mend it yourself and merge again, or change the mode and retry.`;
}

const CAUSES: Partial<Record<Feedback['reason'], string>> = {
  verify_failed: 'it fails verify',
  conflict: 'it conflicts with its target',
  review: 'review sent it back',
  checks_failed: 'the checks of its pull request fail',
  comments: 'there are comments on its pull request',
  owner: 'you asked for changes',
};

/** Says that an agent is editing what a person has merged, and why. */
export function describeRework(state: WithWorkspaces, task: Task): string | undefined {
  const { approvedDiff, byHand, progress, feedback, agent, phase } = task;
  const cause = feedback.findLast(({ reason }) => reason !== 'answer');
  if (!approvedDiff || byHand || progress.handedIn || !cause || phase !== 'active') return;
  const name = findWorkspace(state, task.workspace?.id)?.name ?? task.spec.title;
  const why = CAUSES[cause.reason] ?? shorten(oneLine(cause.text), 200).replace(/\.$/, '');
  return `${agent ?? task.spec.agent ?? 'An agent'} is reworking ${name}: ${why}. You are asked before any edit of that lands.`;
}

export function askAboutChange(
  recorder: Recorder<WithWorkspaces>,
  task: Task,
  { diff, ...difference }: NonNullable<NonNullable<TurnResult['work']>['unapproved']>,
): void {
  const { state } = recorder;
  const { id, kind, title } = task.spec;
  const workspace = findWorkspace(state, task.workspace?.id);
  const name = oneLine(workspace?.name ?? title);
  const target = code(routeOf(state, task)?.targets[0] ?? '');
  const news = !task.approvedDiff
    ? `${task.agent} has finished ${id}. You have stepped into its workspace, so the files may hold edits of yours, and nothing is committed yet.`
    : task.byHand
      ? `${name} has changed since you reviewed it.`
      : `${task.agent} has changed ${name} since you reviewed it.`;
  const no = kind === HANDS_ON ? '"no" gives the merge up and keeps the files' : '"no" holds it';
  ask(recorder, {
    type: 'approval',
    task: id,
    workspace: workspace?.id,
    purpose: { kind: 'change', task: id, diff },
    text: paragraphs(
      news,
      describeDifference(difference),
      workspace && `${code(`bloom workspace diff ${workspace.id}`)} shows all that would land.`,
      `Merge it into ${target} as it is now? ${no}, and "no: what to change" has its agent do that.`,
    ),
  });
}
