import type { JobOrder } from '@bloom/contracts';
import { sure } from '../../jobs.ts';
import { startJob } from '../starting.ts';
import { type ProjectDecision, type ProjectState, repoOf } from '../state.ts';
import { type Branch, isBranch } from './state.ts';

/** Nothing is pushed unless the owner has asked for it. */
export const unpushed = ({ settings, delivery }: ProjectState) =>
  settings.pushToRemote ? delivery.moved : [];

export function advancePushes(decision: ProjectDecision): void {
  for (const { repo, branch } of unpushed(decision.state)) {
    if (!repoOf(decision.state, repo)) continue;
    startJob(decision, { type: 'PushBranch', purpose: { kind: 'push', repo, branch } });
  }
}

export function pushOrder(state: ProjectState, { repo: name, branch }: Branch): JobOrder {
  const repo = sure(repoOf(state, name), 'repo');
  return { type: 'PushBranch', host: repo.host, input: { repo, branch } };
}

const movedBranch = ({ delivery }: ProjectState, branch: Branch) =>
  sure(delivery.moved.find(isBranch(branch)), 'branch to push');

/** What landed after the job was asked for may not have gone with it, and is pushed next. */
export function takePushResult(decision: ProjectDecision, at: Branch, remote: string): void {
  const { repo, branch, commit, pushing = commit } = movedBranch(decision.state, at);
  decision.emit('BranchPushed', { repo, branch, commit: pushing, remote });
}

export function skipPush(decision: ProjectDecision, at: Branch): void {
  const { repo, branch, commit } = movedBranch(decision.state, at);
  decision.emit('PushSkipped', { repo, branch, commit });
}
