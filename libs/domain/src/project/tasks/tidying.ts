import type { JobOrder, JobType } from '@bloom/contracts';
import { type Finished, forgive, sure } from '../../jobs.ts';
import { notify } from '../conversation/notices.ts';
import { startJob } from '../starting.ts';
import type { ProjectDecision, ProjectState } from '../state.ts';
import { findWorkspace, isInhabited } from '../workspaces/state.ts';
import { allTasks, taskOf } from './state.ts';
import { routeOf } from './route.ts';

/** Only a task that is done is cleared away, and each job refuses whatever exists nowhere else. */
export function advanceTidying(decision: ProjectDecision): void {
  const { state } = decision;
  if (state.settings.autoCleanupMerged === false) return;
  for (const task of allTasks(state)) {
    if (!task.leftover || !task.imported || !routeOf(state, task)) continue;
    const workspace = findWorkspace(state, task.workspace?.id);
    if (workspace && isInhabited(workspace)) continue;
    const type = task.leftover.stage === 'workspace' ? 'RemoveWorkspace' : 'TidyBranches';
    startJob(decision, { type, purpose: { kind: 'tidy', task: task.spec.id } });
  }
}

export function tidyOrder(state: ProjectState, id: string, type: JobType): JobOrder {
  const task = taskOf(state, id);
  if (type === 'RemoveWorkspace') {
    const workspace = sure(task.workspace, 'workspace');
    const head = task.turnWork?.head ?? workspace.base;
    const repo = routeOf(state, task)?.repo;
    return { type, host: workspace.host, input: { workspace, head, repo, built: task.gate.built } };
  }
  const { repo, branch, targets, workspace } = sure(routeOf(state, task), 'route');
  const last = targets.at(-1) ?? targets[0];
  const { pull } = task.github;
  const named = task.spec.branch;
  const stillUsed = allTasks(state).some(
    ({ spec, phase }) =>
      phase !== 'done' &&
      spec.repo === repo.name &&
      [spec.branch, spec.base, spec.mergeInto].includes(named),
  );
  const unwanted = state.settings.autoCleanupMerged && named !== repo.defaultBranch && !stillUsed;
  const branches = branch === named ? [] : [branch];
  if (named && named !== last && unwanted) branches.push(named);
  return {
    type: 'TidyBranches',
    host: repo.host,
    input: {
      repo,
      workspace,
      branches,
      target: last,
      merged: pull?.state === 'merged' ? pull.head : undefined,
    },
  };
}

export function takeTidyResult(decision: ProjectDecision, task: string, job: Finished): void {
  if (job.type === 'TidyBranches') decision.emit('BranchesTidied', { task, ...job.result });
  if (job.type === 'RemoveWorkspace') keepOrRemove(decision, task, job.result.kept);
}

/** A removal that failed may have taken the folder, so a task that was reset meanwhile has it cut again. */
export function doubtWorkspace(decision: ProjectDecision, task: string, type: JobType): void {
  const { workspace, leftover } = taskOf(decision.state, task);
  if (type === 'RemoveWorkspace' && workspace && !leftover) keepOrRemove(decision, task, null);
}

/** Tidying is not worth a question: what could not be cleared stays. */
export function abandonTidying(
  decision: ProjectDecision,
  task: string,
  type: JobType,
  why: string,
) {
  forgive(decision, { kind: 'tidy', task });
  if (type !== 'RemoveWorkspace') decision.emit('BranchesTidied', { task, deleted: [] });
  else if (taskOf(decision.state, task).workspace) keepOrRemove(decision, task, why);
}

function keepOrRemove(decision: ProjectDecision, task: string, kept: string | null): void {
  const { id, path } = taskOf(decision.state, task).workspace ?? {};
  decision.emit('WorkspaceRemoved', { task, kept });
  if (!kept) return;
  const remedy = `\`bloom workspace archive ${id}\` lists all that it holds, and asks before clearing it.`;
  notify(decision, 'warning', `The workspace of ${task} stays at ${path}: ${kept}\n\n${remedy}`);
}
