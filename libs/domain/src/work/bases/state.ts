import type { Behind, Event, Verification } from '@bloom/contracts';
import { type Branch, isBranch } from '../../records/project/state.ts';
import type { WithTasks } from '../tasks/state.ts';

/** What is known of a branch that tasks start from. */
export interface Base extends Branch {
  /** Unset until `setup` and `verify` have run on it as it stands. */
  verification?: Verification;
  /** A person said to start tasks though it fails. That holds until it passes. */
  accepted?: boolean;
  /** The task that is to make it pass. */
  fix?: string;
  /** Unset until it has been compared with its upstream, and null if it is not behind. */
  behind?: Behind | null;
  /** The next comparison is to bring it up to date. */
  update?: boolean;
  /** The upstream's commit that a person said to do without. */
  ignored?: string;
}

export const findBase = ({ bases }: WithBases, branch: Branch): Base =>
  bases.find(isBranch(branch)) ?? branch;

export function evolveBases({ bases }: WithBases, { type, data }: Event): void {
  const change = ({ repo, branch }: Branch, fields: Partial<Base>) => {
    const known = bases.find(isBranch({ repo, branch }));
    if (known) Object.assign(known, fields);
    else bases.push({ repo, branch, ...fields });
  };
  switch (type) {
    case 'BaseChecked': {
      const { verification } = data;
      return change(data, {
        verification,
        ...(verification.outcome !== 'failed' && { accepted: false }),
      });
    }
    case 'BaseDoubted':
      return change(data, { verification: undefined });
    case 'RedBaseAccepted':
      return change(data, { accepted: true });
    case 'BaseFixRequested':
      return change(data, { fix: data.task });
    case 'UpstreamCompared':
      return change(data, { behind: data.behind, update: false });
    case 'UpstreamDoubted':
      return change(data, { behind: undefined, update: data.update, verification: undefined });
    case 'UpstreamIgnored':
      return change(data, { ignored: data.commit });
    // People commit and fetch while a project stands still.
    case 'ProjectResumed':
      for (const base of bases) change(base, { verification: undefined, behind: undefined });
      return;
    default:
  }
}

export interface WithBases extends WithTasks {
  bases: Base[];
}
