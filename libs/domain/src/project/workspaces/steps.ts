import { type JobOrder, type JobType, threadOf } from '@bloom/contracts';
import { clearFailures, type Finished, sure } from '../../kernel/jobs.ts';
import { startJob } from '../starting.ts';
import { type ProjectRecorder, type ProjectState, repoOf } from '../state.ts';
import { takeArchiving } from './archiving.ts';
import { courseOf } from './course.ts';
import { handsOnJob, taskAtWork } from './occupancy.ts';
import { startTurn } from './sessions.ts';
import { isInhabited, workspaceOf, type WorkspaceState } from './state.ts';

/** The job that a workspace needs before any session can have it. */
export function choreOf(state: ProjectState, workspace: WorkspaceState): JobType | undefined {
  if (workspace.branchToDelete) return 'TidyBranches';
  if (workspace.phase === 'archived') return;
  if (workspace.phase === 'opening') return 'CutWorkspace';
  if (workspace.unsaved) return 'ImportWork';
  if (workspace.archiving) return 'ArchiveWorkspace';
  if (!workspace.prepared && repoOf(state, workspace.repo)?.setup) return 'RunSetup';
}

/** It runs before tasks advance, so a person's prompt goes in between a task's turns. */
export function advanceWorkspaces(recorder: ProjectRecorder): void {
  for (const workspace of Object.values(recorder.state.workspaces)) {
    const { state } = recorder;
    const type = choreOf(state, workspace);
    if (!type && (workspace.phase !== 'open' || !isInhabited(workspace))) continue;
    const free = !handsOnJob(state, workspace.id) && !taskAtWork(state, workspace);
    if (!free || !repoOf(state, workspace.repo)) continue;
    if (type) startJob(recorder, { type, purpose: { kind: 'workspace', workspace: workspace.id } });
    else startTurn(recorder, workspace);
  }
}

export function workspaceOrder(state: ProjectState, id: string, type: JobType): JobOrder {
  const own = workspaceOf(state, id);
  const { repo, target, base } = sure(courseOf(state, own), 'repo');
  const { branch, merged, hadBranch: restoring, branchToDelete } = own;
  const host = own.place?.host ?? repo.host;
  if (type === 'CutWorkspace') {
    return { type, host, input: { id, repo, branch, target, base, restoring } };
  }
  if (type === 'TidyBranches') {
    const input = { repo, workspace: id, branches: [branch], target, merged: branchToDelete };
    return { type, host, input: { ...input, withSnapshot: true } };
  }

  const workspace = sure(own.place, 'folder');
  if (type === 'RunSetup') {
    const session = own.sessions[0]?.id;
    const task = session === undefined ? sure(own.task, 'task') : threadOf(session);
    const timeoutMinutes = state.settings.verifyTimeoutMinutes;
    return {
      type,
      host,
      input: { task, workspace, repo, command: repo.setup ?? '', timeoutMinutes, withPerson: true },
    };
  }
  if (type === 'ImportWork') {
    const [work, { copied }] = [sure(own.unsaved, 'work'), workspace];
    return { type, host, input: { repo, branch, target, base, work, copied } };
  }
  const how = sure(own.archiving, 'request to archive');
  return { type: 'ArchiveWorkspace', host, input: { workspace, repo, target, merged, ...how } };
}

export function takeWorkspaceResult(recorder: ProjectRecorder, workspace: string, job: Finished) {
  switch (job.type) {
    case 'CutWorkspace':
      return recorder.emit('WorkspaceOpened', { workspace, place: job.result });
    case 'RunSetup':
      return recorder.emit('WorkspacePrepared', { workspace, ...job.result });
    case 'ImportWork':
      return recorder.emit('WorkspaceSaved', {
        workspace,
        head: job.result.imported?.head ?? null,
        refusal: (!job.result.imported?.shown && job.result.imported?.unsafe) || undefined,
      });
    case 'ArchiveWorkspace':
      return takeArchiving(recorder, workspace, job.result);
    case 'TidyBranches': {
      const deleted = job.result.deleted.length > 0;
      recorder.emit('WorkspaceBranchTidied', { workspace, deleted });
      const problem = 'Its branch stays: it has moved since, or someone has it checked out.';
      return deleted ? undefined : recorder.emit('WorkspaceTroubled', { workspace, problem });
    }
    default:
  }
}

/** Whoever asked is there to read why, and to ask again. */
export function failWorkspace(recorder: ProjectRecorder, workspace: string, problem: string): void {
  clearFailures(recorder, { kind: 'workspace', workspace });
  recorder.emit('WorkspaceTroubled', { workspace, problem });
}
