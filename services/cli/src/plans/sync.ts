import type { ProjectView, TaskView } from '@bloom/contracts';
import { progressSince } from '@bloom/plan-file';
import type { Client } from '../client/index.ts';
import type { ExchangeOptions } from './exchange.ts';
import { fingerprintOnDisk } from './fingerprint.ts';
import { withLock, recall } from './memory.ts';

export interface Synced {
  project: ProjectView;
  tasks: TaskView[];
}

/**
 * Brings a plan file and its project into step, both ways, starting the project if it is new. Where
 * neither differs from `known`, the file is not even parsed.
 */
export async function syncPlanFile(
  client: Client,
  planFile: string,
  { known, ...options }: ExchangeOptions & { known?: Synced } = {},
): Promise<Synced> {
  if (known && isInStep(planFile, known)) return known;
  const { exchange } = await import('./exchange.ts');
  return withLock(planFile, () => exchange(client, planFile, known?.project, options));
}

function isInStep(planFile: string, { project, tasks }: Synced): boolean {
  const { fingerprint, baseline } = recall(planFile, project);
  if (!baseline || fingerprint !== fingerprintOnDisk(planFile)) return false;
  return progressSince(baseline, tasks).length === 0;
}
