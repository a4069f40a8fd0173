import { type JobOrder, type JobType, threadOf } from '@bloom/contracts';
import { clearFailures, resultOf, sure } from '../../kernel/jobs.ts';
import type { Next, Process } from '../../kernel/process.ts';
import { repoOf } from '../../records/project/repos.ts';
import { askAboutFailure } from '../../records/questions/failures.ts';
import { taskOf } from '../tasks/state.ts';
import { waitingOn } from '../tasks/waiting.ts';
import { archiveWorkspace, takeArchiving } from './archiving.ts';
import { renameWorkspace, restoreWorkspace, startWorkspace } from './commands.ts';
import { courseOf } from './course.ts';
import { expireWorkspaces } from './expiry.ts';
import { changeLayout } from './layout.ts';
import { leaveHosts, takeWorkspaceGone } from './losing.ts';
import { announceRework, answerAboutChange, mergeWorkspace, noteReview } from './merging.ts';
import { personsJob, taskAtWork } from './occupancy.ts';
import { configureSession, sendPrompt, sessionOf, stopTurn } from './sessions.ts';
import { type WithWorkspaces, workspaceOf, type WorkspaceState } from './state.ts';
import { type Site, stepOrder, takeStep } from './steps.ts';
import { answerPermission, failTurn, nextTurn, takeSessionTurn, turnOrder } from './turns.ts';

/** The job that a workspace needs before any session can have it. */
export function stepOf(state: WithWorkspaces, workspace: WorkspaceState): JobType | undefined {
  if (workspace.branchToDelete) return 'TidyBranches';
  if (workspace.phase === 'archived') return;
  if (workspace.phase === 'opening') return 'CutWorkspace';
  if (workspace.unsaved) return 'ImportWork';
  if (workspace.archiving) return 'ArchiveWorkspace';
  if (!workspace.prepared && repoOf(state, workspace.repo)?.setup) return 'RunSetup';
}

export function nextOfWorkspace(state: WithWorkspaces, id: string): Next<WithWorkspaces> {
  const workspace = workspaceOf(state, id);
  const type = stepOf(state, workspace);
  if (!type && !workspace.sessions.some(({ prompts }) => prompts.length > 0)) return;
  if (!repoOf(state, workspace.repo))
    return { wait: `Waiting for the repo ${workspace.repo} to be opened.` };
  const task = taskAtWork(state, workspace);
  if (task) return { wait: `Waiting for ${task.spec.id}, which is at work here.` };
  const job = personsJob(state, id);
  if (job?.purpose.kind === 'session') {
    const { name } = sessionOf(state, job.purpose);
    return { wait: `Waiting for the turn of ${name} to end.` };
  }
  if (job) return waitingOn(state, job);
  if (type) return waitingOn(state, { type, purpose: { kind: 'workspace', workspace: id } });
  if (workspace.phase === 'open') return nextTurn(state, workspace);
  return { wait: workspace.problem ?? 'Waiting for the workspace to be restored.' };
}

/** What a person does in a workspace, whether they started it or stepped into a task's. */
export const workspaces = {
  items: (state) => Object.keys(state.workspaces),
  next: nextOfWorkspace,
  jobs: {
    workspace: {
      order: workspaceOrder,
      result(recorder, { workspace }, job) {
        if (job.type === 'ArchiveWorkspace') return takeArchiving(recorder, workspace, job.result);
        takeStep(recorder, { workspace }, job);
        if (job.type !== 'TidyBranches' || job.result.deleted.length > 0) return;
        const problem = 'Its branch stays: it has moved since, or someone has it checked out.';
        recorder.emit('WorkspaceTroubled', { workspace, problem });
      },
      /** Whoever asked is there to read why, and to ask again. Work that is unsaved cannot be left so. */
      failure(recorder, purpose, failed) {
        if (failed.type === 'ImportWork') return askAboutFailure(recorder, purpose, failed);
        clearFailures(recorder, purpose);
        recorder.emit('WorkspaceTroubled', { workspace: purpose.workspace, problem: failed.why });
      },
    },
    session: {
      order: turnOrder,
      result: (recorder, named, job) => takeSessionTurn(recorder, named, resultOf(job, 'RunTurn')),
      failure: (recorder, named, { message }) => failTurn(recorder, named, message),
    },
  },
  answers: { session_permission: answerPermission, change: answerAboutChange },
  commands: {
    StartWorkspace: startWorkspace,
    RenameWorkspace: renameWorkspace,
    ReviewWorkspace: noteReview,
    MergeWorkspace: mergeWorkspace,
    ArchiveWorkspace: archiveWorkspace,
    RestoreWorkspace: restoreWorkspace,
    ChangeLayout: changeLayout,
    ConfigureSession: configureSession,
    SendPrompt: sendPrompt,
    StopTurn: stopTurn,
    ExpireWorkspaces: expireWorkspaces,
    ReportWorkspaceGone: takeWorkspaceGone,
    Tick: (recorder, { lostHosts = [] }) => leaveHosts(recorder, lostHosts),
  },
  on(recorder, { type, data }, before) {
    if (type === 'JobRequested' && data.type === 'RunTurn' && data.purpose.kind === 'task')
      announceRework(recorder, taskOf(before, data.purpose.task));
  },
} satisfies Process<WithWorkspaces, string>;

function workspaceOrder(
  state: WithWorkspaces,
  { workspace: id }: { workspace: string },
  type: JobType,
): JobOrder {
  const own = workspaceOf(state, id);
  const { repo, target, base } = sure(courseOf(state, own), 'repo');
  const {
    branch,
    merged,
    place,
    sessions: [session],
  } = own;
  const host = place?.host ?? repo.host;
  if (type === 'TidyBranches') {
    const input = { repo, workspace: id, branches: [branch], target, merged: own.branchToDelete };
    return { type, host, input: { ...input, withSnapshot: true } };
  }
  if (type === 'ArchiveWorkspace') {
    const [workspace, how] = [sure(place, 'folder'), sure(own.archiving, 'request to archive')];
    return { type, host, input: { workspace, repo, target, merged, ...how } };
  }
  const site: Site = {
    ...{ id, repo, branch, target, base, place },
    cut: { restoring: own.hadBranch },
    setup: { task: session ? threadOf(session.id) : sure(own.task, 'task'), withPerson: true },
    import: { work: own.unsaved ?? null },
  };
  return stepOrder(state, site, type);
}
