import type { JobOrder, JobType } from '@bloom/contracts';
import { clearFailures, type Finished, sure } from '../../kernel/jobs.ts';
import { notify } from '../conversation/notices.ts';
import { startJob } from '../starting.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { findWorkspace, isInhabited } from '../workspaces/state.ts';
import { routeOf } from './route.ts';
import { allTasks, taskOf } from './state.ts';

/** Only a task that is done is cleared away, and each job refuses whatever exists nowhere else. */
export function advanceTidying(recorder: ProjectRecorder): void {
  const { state } = recorder;
  if (state.settings.autoCleanupMerged === false) return;
  for (const task of allTasks(state)) {
    if (!task.leftover || !task.imported || !routeOf(state, task)) continue;
    const workspace = findWorkspace(state, task.workspace?.id);
    if (workspace && isInhabited(workspace)) continue;
    const type = task.leftover.stage === 'workspace' ? 'RemoveWorkspace' : 'TidyBranches';
    startJob(recorder, { type, purpose: { kind: 'tidy', task: task.spec.id } });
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

export function takeTidyResult(recorder: ProjectRecorder, task: string, job: Finished): void {
  if (job.type === 'TidyBranches') recorder.emit('BranchesTidied', { task, ...job.result });
  if (job.type === 'RemoveWorkspace') keepOrRemove(recorder, task, job.result.kept);
}

/** A removal that failed may have taken the folder, so a task that was reset meanwhile has it cut again. */
export function doubtWorkspace(recorder: ProjectRecorder, task: string, type: JobType): void {
  const { workspace, leftover } = taskOf(recorder.state, task);
  if (type === 'RemoveWorkspace' && workspace && !leftover) keepOrRemove(recorder, task, null);
}

/** Tidying is not worth a question: what could not be cleared stays. */
export function abandonTidying(
  recorder: ProjectRecorder,
  task: string,
  type: JobType,
  why: string,
) {
  clearFailures(recorder, { kind: 'tidy', task });
  if (type !== 'RemoveWorkspace') recorder.emit('BranchesTidied', { task, deleted: [] });
  else if (taskOf(recorder.state, task).workspace) keepOrRemove(recorder, task, why);
}

function keepOrRemove(recorder: ProjectRecorder, task: string, kept: string | null): void {
  const { id, path } = taskOf(recorder.state, task).workspace ?? {};
  recorder.emit('WorkspaceRemoved', { task, kept });
  if (!kept) return;
  const remedy = `\`bloom workspace archive ${id}\` lists all that it holds, and asks before clearing it.`;
  notify(recorder, 'warning', `The workspace of ${task} stays at ${path}: ${kept}\n\n${remedy}`);
}
