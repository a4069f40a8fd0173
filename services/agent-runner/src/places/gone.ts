import { existsSync } from 'node:fs';
import { JobFailure, type Repo, type Workspace } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';

/** A host may come back under its old name with a new disk. A shared repo's work then moves on. */
export async function reportIfGone(
  { workspace, repo }: { workspace: Workspace; repo: Repo },
  job: JobContext,
): Promise<void> {
  if (!repo.shared || existsSync(workspace.path)) return;
  await job.report('gone', { type: 'ReportWorkspaceGone', data: { job: job.id } });
  const message = `${workspace.host} no longer has ${workspace.path}.`;
  throw new JobFailure({ kind: 'environment', message });
}
