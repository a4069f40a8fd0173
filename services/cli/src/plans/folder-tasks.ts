import type { TaskView } from '@bloom/contracts';
import { isFinished, type PlanFile } from '@bloom/plan-file';
import { CliError } from '../terminal/index.ts';
import type { Around } from './reading.ts';

// Tasks with no repo, whose agents work in the project's folder itself.

export const runsInFolder = ({ spec }: Pick<TaskView, 'spec'>) =>
  spec.repo === undefined && spec.doneBy === 'agent';

/** One that is only waiting counts too: its agent may start at any time. */
export const mayWorkInFolder = (task: Pick<TaskView, 'spec' | 'status'>) =>
  runsInFolder(task) && !isFinished(task.status);

/**
 * Whether a project's tasks stay without a repo for now, although their folder lies in one, as
 * after a `git init` there. Moving them makes them merge into its branch, which only a run that
 * starts may agree to. An agent may have made that repo, and its git config runs commands.
 */
export function staysInFolder(
  plan: PlanFile,
  { folder, ownRepo }: Around,
  log: TaskView[],
  { isStarting, yes }: { isStarting: boolean; yes?: boolean },
): boolean {
  const inFolder = log.filter(runsInFolder);
  if (!ownRepo || inFolder.length === 0) return false;
  const hasMoved = log.some(({ spec }) => spec.repo === ownRepo.name);
  if (hasMoved && !inFolder.some(mayWorkInFolder)) return false;

  const logged = new Map(log.map(({ id, status }) => [id, status]));
  const hasWork = plan.tasks.some(
    ({ spec, status }) => spec.repo === ownRepo.name && !isFinished(logged.get(spec.id) ?? status),
  );
  if (!isStarting || !hasWork) return true;
  if (yes || inFolder.every(({ attempts }) => attempts === 0)) return false;
  throw new CliError(
    `Agents have worked directly in ${folder}, which is under git. The tasks that are left belong to the repo ${ownRepo.name}, and their workspaces will hold only its commits. If the repo is yours, commit what they should build on, and run \`bloom run --yes\`.`,
  );
}
