import { type JobType, threadOf } from '@bloom/contracts';
import { clearFailures } from '../../kernel/jobs.ts';
import type { Next, Process } from '../../kernel/process.ts';
import { refuse, sure } from '../../kernel/recorder.ts';
import { repoOf } from '../../records/project/state.ts';
import { askAboutFailure } from '../../records/questions/questions.ts';
import { waitingOn } from '../tasks/waiting.ts';
import { takeArchiving } from './archiving.ts';
import { changeLayout } from './layout.ts';
import { personsJob, targetOf, taskAtWork } from './occupancy.ts';
import { nextTurn, sessionOf } from './sessions.ts';
import { startWorkspace } from './starting.ts';
import { type WithWorkspaces, workspaceOf, type WorkspaceState } from './state.ts';
import { type Site, stepOrder, takeStep } from './steps.ts';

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
      order(state, { workspace: id }, type) {
        const own = workspaceOf(state, id);
        const { repo, target, base } = sure(targetOf(state, own), 'repo');
        const { branch, merged, place } = own;
        const [session] = own.sessions;
        const host = place?.host;
        if (type === 'TidyBranches') {
          const input = { repo, workspace: id, branches: [branch], target, withSnapshot: true };
          return { type, host, input: { ...input, merged: own.branchToDelete } };
        }
        if (type === 'ArchiveWorkspace') {
          const workspace = sure(place, 'folder');
          const how = sure(own.archiving, 'request to archive');
          return { type, host, input: { workspace, repo, target, merged, ...how } };
        }
        const thread = session ? threadOf(session.id) : (own.task ?? threadOf(id));
        // Work that is tried needs no branch to be cut again.
        const restoring = own.hadBranch && !(own.tries && own.branchDeleted);
        const site: Site = {
          ...{ id, repo, branch, target, base, place },
          cut: { restoring, ...(own.tries && { at: own.tries.head }) },
          setup: { task: thread, withPerson: true },
          import: { work: own.unsaved ?? null },
        };
        return stepOrder(state, site, type);
      },
      result(recorder, { workspace }, job) {
        if (job.type === 'ArchiveWorkspace') return takeArchiving(recorder, workspace, job.result);
        takeStep(recorder, { workspace }, job);
        if (job.type !== 'TidyBranches' || job.result.deleted.length > 0) return;
        const problem = 'Its branch stays: it has moved since, or someone has it checked out.';
        recorder.emit('WorkspaceTroubled', { workspace, problem });
      },
      /** Whoever asked is there to read why, and to ask again. Work that is unsaved cannot be left so. */
      failure(recorder, purpose, { type, why }) {
        if (type === 'ImportWork') return askAboutFailure(recorder, purpose, why);
        clearFailures(recorder, purpose);
        recorder.emit('WorkspaceTroubled', { workspace: purpose.workspace, problem: why });
      },
    },
  },
  commands: {
    StartWorkspace: startWorkspace,
    RenameWorkspace(recorder, data) {
      if (workspaceOf(recorder.state, data.workspace).name === data.name) return;
      recorder.emit('WorkspaceRenamed', data);
    },
    RerunSetup(recorder, data) {
      const { name, repo, phase, archiving, prepared } = workspaceOf(
        recorder.state,
        data.workspace,
      );
      if (phase === 'archived' || archiving)
        return refuse('conflict', `${name} is archived. Restoring it runs setup.`);
      if (!repoOf(recorder.state, repo)?.setup)
        return refuse('conflict', `The repo ${repo} has no setup command. Give it one first.`);
      if (prepared) recorder.emit('SetupRequested', data);
    },
    ChangeLayout: changeLayout,
  },
} satisfies Process<WithWorkspaces, string>;
