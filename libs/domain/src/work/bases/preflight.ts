import type { Checks, QuestionPurpose, Repo } from '@bloom/contracts';
import { cancelJobs, resultOf } from '../../kernel/jobs.ts';
import type { Next, Process } from '../../kernel/process.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { draftedPlan, isPlanning } from '../../records/plan/state.ts';
import {
  type Branch,
  findRepo,
  hasForge,
  isBranch,
  isSamePlace,
  mainTarget,
  repoOf,
  workBranch,
  workOrigin,
} from '../../records/project/state.ts';
import {
  startOver,
  withdrawQuestion,
  withdrawQuestions,
} from '../../records/questions/questions.ts';
import { offeredChanges } from '../delivery/state.ts';
import { isSame } from '../settings/changes.ts';
import { routeOf } from '../tasks/route.ts';
import { allTasks, findTask, hasOpenTasks, isOver, type Task } from '../tasks/state.ts';
import { waitingOn } from '../tasks/waiting.ts';
import { describeBehind } from './describe.ts';
import { type Base, findBase, type WithBases } from './state.ts';

// The preflight: `setup` and `verify` on a branch as it stands, before money goes on agents.

/** Whatever needs a branch asks for its checks. These are their rules. */
export const preflight = {
  late: true,
  /** With no plan to approve and no task to build, a base is nobody's concern. */
  prune(recorder) {
    const { state } = recorder;
    if (isPlanning(state) || hasOpenTasks(state)) return;
    cancelJobs(recorder, ({ purpose }) => purpose.kind === 'base' || purpose.kind === 'upstream');
    withdrawQuestions(
      recorder,
      ({ purpose }) => purpose.kind === 'behind' || isAboutRedBase(purpose),
    );
  },
  jobs: {
    base: {
      order(state, { repo: name, branch }) {
        const repo = sure(repoOf(state, name), 'repo');
        const subject = { kind: 'base', branch, base: originOf(state, repo, branch) } as const;
        const checks = sure(commandsOf(state, repo), 'checks');
        return { type: 'Verify', input: { repo, subject, checks } };
      },
      result: (recorder, { repo, branch }, job) =>
        recorder.emit('BaseChecked', { repo, branch, verification: resultOf(job, 'Verify') }),
    },
    upstream: {
      order(state, { repo: name, branch }) {
        const repo = sure(repoOf(state, name), 'repo');
        const { update = false } = findBase(state, { repo: name, branch });
        const input = { repo, branch, base: originOf(state, repo, branch), update };
        return { type: 'CompareUpstream', input };
      },
      result: (recorder, { repo, branch }, job) =>
        recorder.emit('UpstreamCompared', { repo, branch, ...resultOf(job, 'CompareUpstream') }),
    },
  },
  answers: {
    behind(recorder, at, { choice }) {
      const { repo, branch, behind } = findBase(recorder.state, at);
      if (choice !== 'go on' || !behind) return compareAgain(recorder, at, choice === 'update');
      recorder.emit('UpstreamIgnored', { repo, branch, commit: behind.commit });
    },
  },
  /** What a change of settings bears on is checked again. */
  on(recorder, { type }, before) {
    if (type !== 'ProjectConfigured') return;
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
  },
} satisfies Process<WithBases>;

/** The branch that must pass for a task's work to: the one that it merges in, or is to land on next. */
export function baseOf(state: WithBases, task: Task): Branch {
  const { repo, targets } = sure(routeOf(state, task), 'route');
  if (task.takesIn === mainTarget(repo)) return { repo: repo.name, branch: task.takesIn };
  return { repo: repo.name, branch: targets[task.progress.landed.length] ?? targets[0] };
}

/** The task that is still at work on making a branch pass, if there is one. */
export function fixOf(state: WithBases, at: Branch): Task | undefined {
  const task = findTask(state, findBase(state, at).fix);
  return task && !isOver(task) ? task : undefined;
}

/** Where a branch that does not exist yet will start. */
export function originOf(state: WithBases, repo: Repo, branch: string): string {
  if (branch === workBranch(state, repo)) return workOrigin(state, repo);
  const starter = allTasks(state).find(
    ({ spec }) => spec.repo === repo.name && (spec.branch ?? spec.mergeInto) === branch,
  );
  return starter?.spec.base ?? repo.defaultBranch;
}

/** Until a plan is approved, the commands that it proposes fill in for those that the repo lacks. */
function commandsOf(state: WithBases, repo: Repo): Checks | null {
  const proposed = state.plan.approved ? undefined : draftedPlan(state);
  const [setup, verify = ''] = [repo.setup ?? proposed?.setup, repo.verify ?? proposed?.verify];
  const { verifyRetries: retries, verifyTimeoutMinutes: timeoutMinutes } = state.settings;
  return setup || verify ? { setup, verify, retries, timeoutMinutes } : null;
}

/** A PRD is offered before a plan has proposed any command, and may be what makes the branch fail. */
export const awaitsUncheckedDocument = (state: WithBases, at: Branch) =>
  offeredChanges(state).some(
    ({ change: { content, checks, repo, target }, returned, waitingFor }) =>
      content.kind === 'document' &&
      !(checks ?? waitingFor ?? returned) &&
      isBranch(at)({ repo: repo.name, branch: target }),
  );

/** A verified change has landed, so what was red or empty may not be now. */
export function noteBaseMoved(recorder: Recorder<WithBases>, branch: Branch): void {
  const outcome = findBase(recorder.state, branch).verification?.outcome;
  if (outcome !== 'passed' && outcome !== 'flaky') recheckBase(recorder, branch);
}

/** How a branch fared, or undefined until that is known. With no commands, it passes. */
export function preflightOf(state: WithBases, at: Branch) {
  const known = findBase(state, at).verification?.outcome;
  return known ?? (commandsOf(state, sure(repoOf(state, at.repo), 'repo')) ? undefined : 'passed');
}

/** The step that finds out how a branch fares, unless that is known. */
export function runPreflight(state: WithBases, { repo, branch }: Branch): Next<WithBases> {
  if (preflightOf(state, { repo, branch })) return;
  if (awaitsUncheckedDocument(state, { repo, branch }))
    return { wait: 'Waiting for Bloom to commit the PRD.' };
  return waitingOn(state, { type: 'Verify', purpose: { kind: 'base', repo, branch } });
}

export const isAboutRedBase = (purpose: QuestionPurpose): purpose is QuestionPurpose & Branch =>
  ['red_base', 'base_command'].includes(purpose.kind) ||
  (purpose.kind === 'hosts' && purpose.wantedBy === 'preflight');

/** Forgets how a branch fared, and what was asked about that. It is verified again when needed. */
export function recheckBase(recorder: Recorder<WithBases>, { repo, branch }: Branch): void {
  const at = { repo, branch };
  startOver(recorder, { kind: 'base', ...at });
  withdrawQuestions(recorder, ({ purpose }) => isAboutRedBase(purpose) && isBranch(at)(purpose));
  if (findBase(recorder.state, at).verification) recorder.emit('BaseDoubted', at);
}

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
  const choices = [...(update ? ['update'] : []), 'retry', 'go on'];
  const text = paragraphs(
    `In ${name}, ${describeBehind(behind)}`,
    `Answer ${update}"retry" once you have brought it up to date, or "go on" to build on it as it is.`,
  );
  return { ask: { type: 'choice', choices, text, purpose: { kind: 'behind', ...at } } };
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
