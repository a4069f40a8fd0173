import { programOf, type SessionView, threadOf, type WorkspaceView } from '@bloom/contracts';
import { jobFor } from '../../kernel/jobs.ts';
import { isSimulatedSession } from '../labels/simulated.ts';
import { obstacleTo } from '../starting.ts';
import { type ProjectState, repoOf } from '../state.ts';
import { providerOf } from '../tasks/engineer.ts';
import { allTasks, findTask } from '../tasks/state.ts';
import { liveTaskOf } from '../workspaces/commands.ts';
import { courseOf } from '../workspaces/course.ts';
import { describeRework } from '../workspaces/merging.ts';
import { handsOnJob, taskAtWork } from '../workspaces/occupancy.ts';
import type { Session } from '../workspaces/session-state.ts';
import { queuedPrompts, turnPurpose } from '../workspaces/sessions.ts';
import { findSession, type WorkspaceState } from '../workspaces/state.ts';
import { choreOf } from '../workspaces/steps.ts';
import { describeJob } from './jobs.ts';
import { awaitingAnswer, jobWait, taskWait } from './waiting.ts';

/** What keeps every session out of a workspace. */
function entryWait(state: ProjectState, workspace: WorkspaceState): string | null {
  if (!repoOf(state, workspace.repo)) return `Waiting for the repo ${workspace.repo} to be opened.`;
  const task = taskAtWork(state, workspace);
  if (task) return `Waiting for ${task.spec.id}, which is at work here.`;
  const job = handsOnJob(state, workspace.id);
  if (job?.purpose.kind === 'session') {
    return `Waiting for the turn of ${findSession(workspace, job.purpose.session)?.name} to end.`;
  }
  if (job) return jobWait(state, job) ?? `Waiting for Bloom to ${describeJob(state, job)}.`;
  const chore = choreOf(state, workspace);
  const trouble = state.questions.open.find(
    ({ purpose }) =>
      purpose.kind === 'trouble' &&
      'workspace' in purpose.job &&
      purpose.job.workspace === workspace.id,
  );
  return trouble ? awaitingAnswer(trouble) : ((chore && obstacleTo(state, chore)?.text) ?? null);
}

function sessionView(
  state: ProjectState,
  workspace: WorkspaceState,
  session: Session,
): SessionView {
  const { id, name, agent, settings, rules, prompts, ending } = session;
  const program = programOf(state.settings, agent);
  const named = { workspace: workspace.id, session: id };
  const job = jobFor(state, turnPurpose(named));
  const question = state.questions.open.find((open) => open.session === id);
  const held = () =>
    job
      ? jobWait(state, job)
      : (entryWait(state, workspace) ??
        obstacleTo(state, 'RunTurn', providerOf(agent, program))?.text);
  const waitingFor = question ? awaitingAnswer(question) : (prompts.length > 0 && held()) || null;
  return {
    id,
    name,
    agent,
    simulated: isSimulatedSession(state, session),
    ...settings,
    status: waitingFor ? 'waiting' : prompts.length > 0 ? 'working' : 'idle',
    waitingFor,
    queued: queuedPrompts(state, named),
    rules,
    ending,
    spentUsd: state.budget.byTask[threadOf(id)]?.usd ?? 0,
  };
}

function statusOf(state: ProjectState, workspace: WorkspaceState): WorkspaceView['status'] {
  const chore = choreOf(state, workspace);
  if (workspace.archiving ?? workspace.branchToDelete) return 'archiving';
  if (workspace.phase === 'archived') return 'archived';
  if (chore === 'CutWorkspace' || chore === 'RunSetup') return 'preparing';
  if (chore ?? workspace.sessions.some(({ prompts }) => prompts.length > 0)) return 'working';
  const task = liveTaskOf(state, workspace);
  if (task?.phase !== 'active') return 'ready';
  return workspace.byHand || task.byHand || task.progress.handedIn ? 'merging' : 'working';
}

export function workspaceViews(state: ProjectState): WorkspaceView[] {
  const active = allTasks(state).filter(({ phase }) => phase === 'active');
  return Object.values(state.workspaces).map((workspace) => {
    const { id, name, repo, branch, place, atStake, branchDeleted, layout, createdAt } = workspace;
    const sessions = workspace.sessions.map((session) => sessionView(state, workspace, session));
    const task = findTask(state, workspace.task ?? '');
    const pull = task?.github.pull;
    const waitingFor = choreOf(state, workspace)
      ? entryWait(state, workspace)
      : (sessions.find((session) => session.waitingFor)?.waitingFor ??
        (task && (taskWait(state, task, active) ?? describeRework(state, task))) ??
        null);
    return {
      id,
      project: state.id,
      name,
      repo,
      path: place?.path ?? null,
      host: place?.host ?? null,
      branch,
      target: courseOf(state, workspace)?.target ?? '',
      archived: workspace.phase === 'archived',
      status: statusOf(state, workspace),
      waitingFor,
      problem: workspace.problem ?? null,
      atStake,
      branchDeleted,
      startedBy: workspace.byHand ? 'hand' : 'task',
      task: workspace.task ?? null,
      commit: workspace.commit ?? null,
      pullRequest: pull ? { number: pull.number, url: pull.url, state: pull.state } : null,
      prompt: workspace.prompt ?? null,
      sessions,
      layout,
      createdAt,
    };
  });
}
