import { type SessionView, threadOf, type WorkspaceView } from '@bloom/contracts';
import { jobFor } from '../../kernel/jobs.ts';
import { awaitingAnswer } from '../../records/questions/questions.ts';
import { isSimulatedSession } from '../../work/history/labels.ts';
import { findTask } from '../../work/tasks/state.ts';
import { jobWait, reasonOf } from '../../work/tasks/waiting.ts';
import { describeRework } from '../../work/workspaces/merging.ts';
import { targetOf } from '../../work/workspaces/occupancy.ts';
import { queuedPrompts, turnPurpose } from '../../work/workspaces/sessions.ts';
import { liveTaskOf, type Session, type WorkspaceState } from '../../work/workspaces/state.ts';
import { nextOfWorkspace, stepOf } from '../../work/workspaces/workspaces.ts';
import { tasks } from '../stages.ts';
import type { ProjectState } from '../state.ts';

function sessionView(
  state: ProjectState,
  workspace: WorkspaceState,
  session: Session,
): SessionView {
  const { id, name, agent, settings, rules, prompts, ending } = session;
  const named = { workspace: workspace.id, session: id };
  const job = jobFor(state, turnPurpose(named));
  const question = state.questions.open.find((open) => open.session === id);
  const held = () =>
    job ? jobWait(state, job) : reasonOf(state, nextOfWorkspace(state, workspace.id));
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
    failedPrompt: (ending?.outcome === 'failed' && session.failedPrompt) || null,
    spentUsd: state.budget.byTask[threadOf(id)]?.usd ?? 0,
  };
}

function statusOf(state: ProjectState, workspace: WorkspaceState): WorkspaceView['status'] {
  const step = stepOf(state, workspace);
  if (workspace.archiving ?? workspace.branchToDelete) return 'archiving';
  if (workspace.phase === 'archived') return 'archived';
  if (step === 'CutWorkspace' || step === 'RunSetup') return 'preparing';
  if (step ?? workspace.sessions.some(({ prompts }) => prompts.length > 0)) return 'working';
  const task = liveTaskOf(state, workspace);
  if (task?.phase !== 'active') return 'ready';
  return workspace.byHand || task.byHand || task.progress.handedIn ? 'merging' : 'working';
}

export function workspaceViews(state: ProjectState): WorkspaceView[] {
  return Object.values(state.workspaces).map((workspace) => {
    const { id, name, repo, branch, place, atStake, branchDeleted, layout, createdAt } = workspace;
    const sessions = workspace.sessions.map((session) => sessionView(state, workspace, session));
    const task = findTask(state, workspace.task);
    const pull = task?.pull;
    const waitingFor = stepOf(state, workspace)
      ? reasonOf(state, nextOfWorkspace(state, id))
      : (sessions.find((session) => session.waitingFor)?.waitingFor ??
        (task && (tasks.waitOf(state, task) ?? describeRework(state, task))) ??
        null);
    return {
      id,
      project: state.id,
      name,
      repo,
      path: place?.path ?? null,
      host: place?.host ?? null,
      branch,
      target: targetOf(state, workspace)?.target ?? '',
      archived: workspace.phase === 'archived',
      status: statusOf(state, workspace),
      waitingFor,
      problem: workspace.problem ?? null,
      atStake,
      branchDeleted,
      startedBy: workspace.byHand ? 'hand' : 'task',
      task: workspace.task ?? null,
      tries: workspace.tries ?? null,
      setupFailure: workspace.setupFailure ?? null,
      commit: workspace.commit ?? null,
      pullRequest: pull ? { number: pull.number, url: pull.url, state: pull.state } : null,
      prompt: workspace.prompt ?? null,
      sessions,
      layout,
      createdAt,
    };
  });
}
