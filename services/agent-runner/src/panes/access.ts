import type { WorkspaceSite } from '@bloom/contracts';
import { Secrets } from '@bloom/sandbox';
import { runnerFor } from '../credentials.ts';
import type { Runner } from '../runner.ts';

/** The runner as the workspace's project sees it now, and what must be kept out of answers. */
export async function accessTo(host: Runner, { project, workspace, repo }: WorkspaceSite) {
  const runner = await runnerFor(host, project);
  const secrets = new Secrets(runner);
  await secrets.addWorkspace(workspace, repo);
  return { runner, secrets };
}
