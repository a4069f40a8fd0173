import type { JobOrder } from '@bloom/contracts';
import type { Answer, Asking, Next } from '../../kernel/process.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { type Branch, hasForge, repoOf } from '../../records/project/state.ts';
import { withdrawQuestion } from '../../records/questions/questions.ts';
import { waitingOn } from '../tasks/waiting.ts';
import { describeBehind } from './describe.ts';
import { originOf, recheckBase } from './preflight.ts';
import { findBase, type WithBases } from './state.ts';

/**
 * What must happen before a branch is built on. One that is behind its upstream is asked about, and
 * never moved unasked: its owner may have dropped those commits on purpose.
 */
export function bringUpToDate(state: WithBases, { repo: name, branch }: Branch): Next<WithBases> {
  const at = { repo: name, branch };
  const repo = sure(repoOf(state, name), 'repo');
  // With a forge, and with several hosts, work starts from the remote's own branches.
  if (repo.hasRemote === false || hasForge(repo) || repo.shared) return;
  const { behind, ignored } = findBase(state, at);
  if (behind === null || (behind && behind.commit === ignored)) return;
  if (!behind)
    return waitingOn(state, { type: 'CompareUpstream', purpose: { kind: 'upstream', ...at } });
  const update = behind.ahead === 0 ? '"update" to fast-forward it, ' : '';
  const asking: Asking = {
    type: 'choice',
    choices: [...(update ? ['update'] : []), 'retry', 'go on'],
    purpose: { kind: 'behind', ...at },
    text: paragraphs(
      `In ${name}, ${describeBehind(behind)}`,
      `Answer ${update}"retry" once you have brought it up to date, or "go on" to build on it as it is.`,
    ),
  };
  return { ask: asking };
}

export function upstreamOrder(state: WithBases, { repo: name, branch }: Branch): JobOrder {
  const repo = sure(repoOf(state, name), 'repo');
  const { update = false } = findBase(state, { repo: name, branch });
  const input = { repo, branch, base: originOf(state, repo, branch), update };
  return { type: 'CompareUpstream', input };
}

export function compareAgain(
  recorder: Recorder<WithBases>,
  { repo, branch }: Branch,
  update = false,
) {
  withdrawQuestion(recorder, { kind: 'behind', repo, branch });
  recheckBase(recorder, { repo, branch });
  recorder.emit('UpstreamDoubted', { repo, branch, update });
}

export function answerBehind(recorder: Recorder<WithBases>, at: Branch, { choice }: Answer): void {
  const { repo, branch, behind } = findBase(recorder.state, at);
  if (choice !== 'go on' || !behind) return compareAgain(recorder, at, choice === 'update');
  recorder.emit('UpstreamIgnored', { repo, branch, commit: behind.commit });
}
