import type { Behind, Verification } from '@bloom/contracts';
import { evolveBy, update } from '../../kernel/recorder.ts';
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

export const evolveBases = evolveBy<WithBases>({
  BaseChecked({ verification, ...at }, state) {
    note(state, at, { verification });
    if (verification.outcome !== 'failed') note(state, at, { accepted: false });
  },
  BaseDoubted: (at, state) => note(state, at, { verification: undefined }),
  RedBaseAccepted: (at, state) => note(state, at, { accepted: true }),
  BaseFixRequested: (at, state) => note(state, at, { fix: at.task }),
  UpstreamCompared: (at, state) => note(state, at, { behind: at.behind, update: false }),
  UpstreamDoubted: (at, state) =>
    note(state, at, { behind: undefined, update: at.update, verification: undefined }),
  UpstreamIgnored: (at, state) => note(state, at, { ignored: at.commit }),
  // People commit and fetch while a project stands still.
  ProjectResumed(_, { bases }) {
    for (const base of bases) update(base, { verification: undefined, behind: undefined });
  },
});

function note({ bases }: WithBases, { repo, branch }: Branch, fields: Partial<Base>): void {
  const known = bases.find(isBranch({ repo, branch }));
  if (known) update(known, fields);
  else bases.push({ repo, branch, ...fields });
}

export interface WithBases extends WithTasks {
  bases: Base[];
}
