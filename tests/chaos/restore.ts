import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { endAbandonedProcesses } from '../../services/agent-runner/src/leftovers.ts';
import { processesNaming, readWorkspaces } from './evidence.ts';
import { until } from './until.ts';

/**
 * Kills everything in the middle of its work, backs up what is left, deletes `BLOOM_HOME` with the
 * store in it, and restores that. Gives the workspaces' files before and after.
 */
export async function wipeAndRestore({ cluster, folder }, signal: AbortSignal) {
  const { home } = cluster;
  await cluster.killAll();
  // What an agent wrote after the backup would be lost by rights, so the machine is first quiet.
  await endAbandonedProcesses(home);
  await until(async () => (await processesNaming(folder)).length === 0, signal);

  const file = join(folder, 'backup.gz');
  const before = readWorkspaces(home);
  await cluster.command('backup', file);
  rmSync(home, { recursive: true });
  await cluster.command('restore', file);
  const after = readWorkspaces(home);
  rmSync(file);
  await cluster.startAll();
  return { before, after };
}
