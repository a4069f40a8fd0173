import { resultOf } from '../../kernel/jobs.ts';
import type { Process } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { findRepo, isSamePlace } from '../../records/project/state.ts';
import { startOver } from '../../records/questions/questions.ts';
import { isSame } from '../settings/changes.ts';
import { baseOrder, dropNeedlessChecks, recheckBase } from './preflight.ts';
import { answerCommand, answerRedBase, askAboutParkedWork } from './red.ts';
import type { Base, WithBases } from './state.ts';
import { answerBehind, compareAgain, upstreamOrder } from './upstream.ts';

/** The branches that tasks start from. Whatever needs one asks for its checks. */
export const bases = {
  late: true,
  items: (state) => state.bases,
  next: askAboutParkedWork,
  prune: dropNeedlessChecks,
  jobs: {
    base: {
      order: baseOrder,
      result: (recorder, { repo, branch }, job) =>
        recorder.emit('BaseChecked', { repo, branch, verification: resultOf(job, 'Verify') }),
    },
    upstream: {
      order: upstreamOrder,
      result: (recorder, { repo, branch }, job) =>
        recorder.emit('UpstreamCompared', { repo, branch, ...resultOf(job, 'CompareUpstream') }),
    },
  },
  answers: { red_base: answerRedBase, base_command: answerCommand, behind: answerBehind },
  on(recorder, { type }, before) {
    if (type === 'ProjectConfigured') recheckWhatChanged(recorder, before);
  },
} satisfies Process<WithBases, Base>;

function recheckWhatChanged(recorder: Recorder<WithBases>, before: WithBases): void {
  const checksIn = (state: WithBases, { repo }: Base) => {
    const { verifyRetries, verifyTimeoutMinutes } = state.settings;
    return [findRepo(state, repo)?.source, verifyRetries, verifyTimeoutMinutes];
  };
  for (const base of before.bases) {
    const [old, now] = [findRepo(before, base.repo), findRepo(recorder.state, base.repo)];
    if (old && now && !isSamePlace(old.source, now.source)) {
      startOver(recorder, { kind: 'upstream', repo: base.repo, branch: base.branch });
      compareAgain(recorder, base);
    } else if (!isSame(checksIn(before, base), checksIn(recorder.state, base))) {
      recheckBase(recorder, base);
    }
  }
}
