import type { JobOrder } from '@bloom/contracts';
import { sure } from '../../kernel/jobs.ts';
import { paragraphs } from '../../kernel/wording.ts';
import type { Branch } from '../delivery/state.ts';
import { askOnce, withdrawQuestions } from '../questions/asking.ts';
import type { Reading } from '../questions/reading.ts';
import { startJob } from '../starting.ts';
import { type ProjectRecorder, type ProjectState, repoOf } from '../state.ts';
import { describeBehind } from './describe.ts';
import { doubtBase, originOf } from './preflight.ts';
import { findBase } from './state.ts';

/**
 * Whether a branch may be built on. One that is behind its upstream is asked about, and never moved
 * unasked: its owner may have dropped those commits on purpose.
 */
export function isUpToDate(recorder: ProjectRecorder, { repo: name, branch }: Branch): boolean {
  const at = { repo: name, branch };
  const repo = sure(repoOf(recorder.state, name), 'repo');
  // On GitHub and with several hosts, work starts from the remote's own branches.
  if (repo.hasRemote === false || repo.github || repo.shared) return true;
  const { behind, ignored } = findBase(recorder.state, at);
  if (behind === null || (behind && behind.commit === ignored)) return true;
  if (!behind) {
    startJob(recorder, { type: 'CompareUpstream', purpose: { kind: 'upstream', ...at } });
    return false;
  }
  const update = behind.ahead === 0 ? '"update" to fast-forward it, ' : '';
  askOnce(recorder, {
    type: 'choice',
    choices: [...(update ? ['update'] : []), 'retry', 'go on'],
    purpose: { kind: 'behind', ...at },
    text: paragraphs(
      `In ${name}, ${describeBehind(behind)}`,
      `Answer ${update}"retry" once you have brought it up to date, or "go on" to build on it as it is.`,
    ),
  });
  return false;
}

export function upstreamOrder(state: ProjectState, { repo: name, branch }: Branch): JobOrder {
  const repo = sure(repoOf(state, name), 'repo');
  const { update = false } = findBase(state, { repo: name, branch });
  const input = { repo, branch, base: originOf(state, repo, branch), update };
  return { type: 'CompareUpstream', host: repo.host, input };
}

export function compareAgain(recorder: ProjectRecorder, { repo, branch }: Branch, update = false) {
  withdrawQuestions(
    recorder,
    ({ purpose }) =>
      purpose.kind === 'behind' && purpose.repo === repo && purpose.branch === branch,
  );
  doubtBase(recorder, { repo, branch });
  recorder.emit('UpstreamDoubted', { repo, branch, update });
}

export function answerBehind(recorder: ProjectRecorder, at: Branch, { choice }: Reading): void {
  const { repo, branch, behind } = findBase(recorder.state, at);
  if (choice !== 'go on' || !behind) return compareAgain(recorder, at, choice === 'update');
  recorder.emit('UpstreamIgnored', { repo, branch, commit: behind.commit });
}
