import type { JobOrder } from '@bloom/contracts';
import { sure } from '../../kernel/jobs.ts';
import { startJob } from '../starting.ts';
import { type ProjectRecorder, type ProjectState, repoOf } from '../state.ts';
import { type Branch, isBranch } from './state.ts';

/** Nothing is pushed unless the owner has asked for it. */
export const unpushed = ({ settings, delivery }: ProjectState) =>
  settings.pushToRemote ? delivery.moved : [];

export function advancePushes(recorder: ProjectRecorder): void {
  for (const { repo, branch } of unpushed(recorder.state)) {
    if (!repoOf(recorder.state, repo)) continue;
    startJob(recorder, { type: 'PushBranch', purpose: { kind: 'push', repo, branch } });
  }
}

export function pushOrder(state: ProjectState, { repo: name, branch }: Branch): JobOrder {
  const repo = sure(repoOf(state, name), 'repo');
  return { type: 'PushBranch', host: repo.host, input: { repo, branch } };
}

const movedBranch = ({ delivery }: ProjectState, branch: Branch) =>
  sure(delivery.moved.find(isBranch(branch)), 'branch to push');

/** What landed after the job was asked for may not have gone with it, and is pushed next. */
export function takePushResult(recorder: ProjectRecorder, at: Branch, remote: string): void {
  const { repo, branch, commit, pushing = commit } = movedBranch(recorder.state, at);
  recorder.emit('BranchPushed', { repo, branch, commit: pushing, remote });
}

export function skipPush(recorder: ProjectRecorder, at: Branch): void {
  const { repo, branch, commit } = movedBranch(recorder.state, at);
  recorder.emit('PushSkipped', { repo, branch, commit });
}
