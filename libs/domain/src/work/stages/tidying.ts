import { clearFailures, findJob } from '../../kernel/jobs.ts';
import type { Process } from '../../kernel/process.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { branchPrefix, workBranch } from '../../records/project/state.ts';
import type { Work } from '../history/state.ts';
import { routeOf } from '../tasks/route.ts';
import { allTasks, isDelivery, type Task, taskOf, tasksWhere } from '../tasks/state.ts';
import { findWorkspace, isUsedByPerson } from '../workspaces/state.ts';
import { takeStep } from '../workspaces/steps.ts';

const untidyTasks = tasksWhere(({ leftover }) => leftover);

/** Only a task that is done is cleared away, and each job refuses whatever exists nowhere else. */
export const tidying = {
  items: (state) => (state.settings.autoCleanupMerged === false ? [] : untidyTasks(state)),
  next(state, task) {
    const workspace = findWorkspace(state, task.workspace?.id);
    if (!task.imported || !routeOf(state, task) || (workspace && isUsedByPerson(workspace))) return;
    // The other tasks' branches are known to be merged by the feature's, so that goes last.
    const isUntidy = ({ leftover, gatheredOn, workspace }: Task) =>
      leftover && !workspace && gatheredOn === task.spec.branch;
    if (isDelivery(task) && untidyTasks(state).some(isUntidy)) return;
    const type = task.leftover?.stage === 'workspace' ? 'RemoveWorkspace' : 'TidyBranches';
    return { job: { type, purpose: { kind: 'tidy', task: task.spec.id } } };
  },
  jobs: {
    tidy: {
      order(state, { task: id }, type) {
        const task = taskOf(state, id);
        if (type === 'RemoveWorkspace') {
          const workspace = sure(task.workspace, 'workspace');
          const head = task.turnWork?.head ?? workspace.base;
          const repo = routeOf(state, task)?.repo;
          const input = { workspace, head, repo, built: task.gate.built };
          return { type, host: workspace.host, input };
        }
        const { repo, branch, targets, workspace } = sure(routeOf(state, task), 'route');
        const last = targets.at(-1) ?? targets[0];
        const { pull } = task;
        const named = task.spec.branch;
        const stillUsed =
          named &&
          allTasks(state).some(
            ({ spec, phase }) =>
              phase !== 'done' &&
              spec.repo === repo.name &&
              [spec.branch, spec.base, spec.mergeInto].includes(named),
          );
        const isBlooms =
          named?.startsWith(branchPrefix(state)) && named !== workBranch(state, repo);
        const unwanted =
          (state.settings.autoCleanupMerged ?? isBlooms) &&
          named !== repo.defaultBranch &&
          !stillUsed;
        const branches = branch === named ? [] : [branch];
        if (named && named !== last && unwanted) branches.push(named);
        const merged = pull?.state === 'merged' ? pull.head : undefined;
        return { type: 'TidyBranches', input: { repo, workspace, branches, target: last, merged } };
      },
      result: (recorder, { task }, job) =>
        job.type === 'RemoveWorkspace'
          ? keepOrRemove(recorder, task, job.result.kept)
          : takeStep(recorder, { task }, job),
      /** Tidying is not worth a question: what could not be cleared stays. */
      failure(recorder, purpose, { type, message }) {
        const { task } = purpose;
        clearFailures(recorder, purpose);
        if (type !== 'RemoveWorkspace') recorder.emit('BranchesTidied', { task, deleted: [] });
        else if (taskOf(recorder.state, task).workspace) keepOrRemove(recorder, task, message);
      },
    },
  },
  /** A removal that failed may have taken the folder, so a task that was reset meanwhile has it cut again. */
  on(recorder, { type, data }, before) {
    const job = type === 'JobFailed' ? findJob(before, data.job) : undefined;
    if (job?.type !== 'RemoveWorkspace' || job.purpose.kind !== 'tidy') return;
    const { workspace, leftover } = taskOf(recorder.state, job.purpose.task);
    if (workspace && !leftover) keepOrRemove(recorder, job.purpose.task, null);
  },
} satisfies Process<Work, Task>;

function keepOrRemove(recorder: Recorder<Work>, task: string, kept: string | null): void {
  const { id, path } = taskOf(recorder.state, task).workspace ?? {};
  recorder.emit('WorkspaceRemoved', { task, kept });
  if (!kept) return;
  const remedy = `\`bloom workspace archive ${id}\` lists all that it holds, and asks before clearing it.`;
  notify(recorder, 'warning', `The workspace of ${task} stays at ${path}: ${kept}\n\n${remedy}`);
}
