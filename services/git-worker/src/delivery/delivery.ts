import type { Candidate, Change, JobInput, JobResult, Repo } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { gitHubDelivery } from '../github/delivery/delivery.ts';
import type { Host } from '../host.ts';
import { sharedDelivery } from '../sharing/delivery.ts';
import { advanceBranch } from './plain-git/advance-branch.ts';
import { buildCandidate } from './plain-git/build-candidate.ts';

/** Where changes land. `target` starts at `base` if it does not exist. */
export type Destination = Pick<Change, 'repo' | 'target' | 'base'>;

/** How changes reach a branch. The merge queue verifies between the two steps, and repeats either. */
export interface Delivery {
  /** Stops a landing that `advanceBranch` began, where one goes on without Bloom. */
  recall?(change: Change, job: JobContext): Promise<void>;
  /** Builds what would land, in order, as commits in the host's repo. Lands nothing. */
  buildCandidate(to: Destination, changes: readonly Change[], job: JobContext): Promise<Candidate>;
  /** Lands exactly `to`, and only on a target that is still at `from`. */
  advanceBranch(
    input: JobInput<'AdvanceBranch'>,
    job: JobContext,
  ): Promise<JobResult<'AdvanceBranch'>>;
}

export function deliveryFor(host: Host, { delivery, shared }: Repo): Delivery {
  if (delivery === 'github') return gitHubDelivery(host);
  return shared ? sharedDelivery(host, shared) : { buildCandidate, advanceBranch };
}
