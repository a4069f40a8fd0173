import { type JobType, slug, threadOf, token } from '@bloom/contracts';
import { clearFailures } from '../../kernel/jobs.ts';
import type { Next, Process } from '../../kernel/process.ts';
import { type Recorder, refuse, sure, type Verdict } from '../../kernel/recorder.ts';
import { oneLine, shorten, some } from '../../kernel/wording.ts';
import { repoOf } from '../../records/project/state.ts';
import { askAboutFailure } from '../../records/questions/questions.ts';
import { waitingOn } from '../tasks/waiting.ts';
import { takeArchiving } from './archiving.ts';
import { changeLayout } from './layout.ts';
import { personsJob, targetOf, taskAtWork } from './occupancy.ts';
import { nextTurn, openSession, sendPrompt, sessionOf } from './sessions.ts';
import { findWorkspace, type WithWorkspaces, workspaceOf, type WorkspaceState } from './state.ts';
import { type Site, stepOrder, takeStep } from './steps.ts';

const MAX_OPEN = 100;
export const NAME_LENGTH = 60;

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

export function whyNoRoom({ workspaces }: WithWorkspaces): Verdict {
  const open = Object.values(workspaces).filter((w) => w.byHand && w.phase !== 'archived');
  if (open.length < MAX_OPEN) return;
  return refuse('conflict', `A project may have ${MAX_OPEN} workspaces open. Archive one.`);
}

const firstSession = (workspace: string) => token(`${workspace} session`, 10);

/** Gives a new workspace its first session, and a pane for that. */
export function openChat(
  recorder: Recorder<WithWorkspaces>,
  workspace: string,
  wanted?: Parameters<typeof openSession>[2],
): Verdict {
  const session = firstSession(workspace);
  const change = { action: 'open', kind: 'chat', session } as const;
  return (
    openSession(recorder, { workspace, session }, wanted) ??
    changeLayout(recorder, { workspace, id: session, change })
  );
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
    StartWorkspace(recorder, { workspace, prompt, name: given, repo: named, base, ...wanted }) {
      const { state } = recorder;
      if (findWorkspace(state, workspace)) return;
      const repos = state.repos.map(({ source }) => source.name);
      const repo = named ?? (repos.length === 1 ? repos[0] : undefined);
      if (repos.length === 0) return refuse('invalid', `${state.name} has no repo to work in.`);
      if (repo === undefined || !repos.includes(repo)) {
        return refuse('invalid', `Name one of the project's repos: ${some(repos, 20)}.`);
      }
      if (base?.startsWith('bloom/')) {
        return refuse('invalid', `Only Bloom moves ${base}. Start from a branch of your own.`);
      }
      const full = whyNoRoom(state);
      if (full) return full;

      const name = given ?? shorten(oneLine(prompt ?? 'Workspace'), NAME_LENGTH);
      const branch = `bloom/${slug(name, 30)}-${token(workspace, 6)}`;
      recorder.emit('WorkspaceStarted', { workspace, name, repo, branch, base, prompt });
      const refusal = openChat(recorder, workspace, wanted);
      if (refusal || !prompt) return refusal;
      const session = firstSession(workspace);
      return sendPrompt(recorder, { workspace, session, text: prompt, attachments: [] });
    },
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
