import { resultOf } from '../../kernel/jobs.ts';
import type { Process } from '../../kernel/process.ts';
import { sure } from '../../kernel/recorder.ts';
import { type Branch, isBranch, repoOf } from '../../records/project/state.ts';
import type { WithDelivery } from './state.ts';

/** Nothing is pushed unless the owner has asked for it. */
export const unpushed = ({ settings, delivery }: WithDelivery) =>
  settings.pushToRemote ? delivery.moved : [];

const movedBranch = ({ delivery }: WithDelivery, branch: Branch) =>
  sure(delivery.moved.find(isBranch(branch)), 'branch to push');

export const pushes = {
  items: (state) => unpushed(state).filter(({ repo }) => repoOf(state, repo)),
  next: (_, { repo, branch }) => ({
    job: { type: 'PushBranch', purpose: { kind: 'push', repo, branch } },
  }),
  jobs: {
    push: {
      order(state, { repo: name, branch }) {
        const repo = sure(repoOf(state, name), 'repo');
        return { type: 'PushBranch', input: { repo, branch } };
      },
      /** What landed after the job was asked for may not have gone with it, and is pushed next. */
      result(recorder, at, job) {
        const { repo, branch, commit, pushing = commit } = movedBranch(recorder.state, at);
        const { remote } = resultOf(job, 'PushBranch');
        recorder.emit('BranchPushed', { repo, branch, commit: pushing, remote });
      },

      skip(recorder, at) {
        const { repo, branch, commit } = movedBranch(recorder.state, at);
        recorder.emit('PushSkipped', { repo, branch, commit });
      },
    },
  },
} satisfies Process<WithDelivery, Branch>;
