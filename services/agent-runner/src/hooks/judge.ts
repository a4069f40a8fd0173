import { join } from 'node:path';
import {
  JobFailure,
  type Repo,
  splitAggregate,
  type TaskBrief,
  token,
  type Workspace,
} from '@bloom/contracts';
import { excerptOf } from '@bloom/domain';
import { askHost } from '@bloom/event-log';
import { withoutTrailers, withTrailers } from '@bloom/git';
import { CHECKOUT_PREFIX, setUp } from '../checks/checkout.ts';
import { WorkspaceGit } from '../git/workspace-git.ts';
import { listed } from '../output/listed.ts';
import { recycleCheckout, throwAway } from '../places/bin.ts';
import { openSandbox } from '../places/sandbox.ts';
import type { TurnContext } from '../turns/agent.ts';
import { unlessAborted } from '../waiting.ts';
import { cannotRun } from './cannot-run.ts';
import { type HookRun, type HookSite, runHook } from './run-hook.ts';

const STAGING_MS = 5 * 60_000;
/** A formatter refuses the commit that it rewrites, and one formatter's result may upset another. */
const MOST_RUNS = 3;
const REFUSED = "The repo's pre-commit hook refused the change:";

export interface Submission {
  workspace: Workspace;
  repo: Repo;
  brief: TaskBrief;
  work: { head: string; bundle: string | null };
  /** Messages that it could land with, the best first. */
  messages: string[];
}

export interface Verdict {
  /** For the agent: why the hooks do not pass the work. */
  refusal?: string;
  /** The message that `commit-msg` passed. */
  message?: string;
  /** A patch of what the hooks rewrote. */
  rewrites?: Buffer;
}

interface Run extends HookSite {
  git: WorkspaceGit;
}

/**
 * Runs the target's hooks on the whole of the work, as one commit. Null where there are none.
 * They run in a checkout of their own, since all that is in the workspace is its agent's to change.
 */
export function judgeWork(context: TurnContext, submission: Submission): Promise<Verdict | null> {
  const { runner, job, secrets } = context;
  const { workspace, repo, work } = submission;
  const { workspaces } = runner.folders;
  const id = CHECKOUT_PREFIX + token(`hooks ${job.id}`);

  return runner.places.hold(id, context.place.signal, async (place) => {
    const { signal } = place;
    try {
      const order = { id, repo, workspace, work };
      const staging = askHost(runner.log, runner.env.BLOOM_HOST_ID, 'StageWork', order, STAGING_MS);
      const staged = await unlessAborted(staging, signal);
      if (!staged) return null;
      const { checkout } = staged;
      await secrets.addWorkspace(checkout, repo);
      const network = { notice: (text: string) => context.transcript.notice(text) };
      const site = { workspace: checkout, repo, verifying: true, network };
      const sandbox = await openSandbox(runner, place, site);
      const git = new WorkspaceGit(sandbox, place, checkout, secrets);
      const verdict = await judgeStaged(context, submission, {
        repo,
        sandbox,
        home: place.home,
        signal,
        staged,
        git,
      });
      await recycleCheckout(runner, checkout, place);
      return verdict;
    } finally {
      if (place.isHeld()) {
        await throwAway(join(workspaces, id), workspaces);
        await throwAway(place.folder, workspaces);
      }
    }
  });
}

async function judgeStaged(context: TurnContext, submission: Submission, run: Run) {
  const setupFailure = await runSetup(context, submission, run);
  let verdict: Verdict;
  try {
    verdict = await preCommit(context, submission, run);
    if (!verdict.refusal) verdict = { ...verdict, ...(await commitMsg(context, submission, run)) };
  } catch (error) {
    if (!setupFailure || !(error instanceof JobFailure)) throw error;
    const message = `${error.message}\n\n\`setup\` had failed:\n${setupFailure}`;
    throw new JobFailure({ ...error.failure, message });
  }
  if (!verdict.refusal) return verdict;

  const { restored } = run.staged;
  const parts = [
    verdict.refusal,
    restored.length > 0 &&
      `Hooks are taken from the target branch, so the changes to ${listed(restored)} did not count.`,
    setupFailure && `In the clean checkout where hooks run, \`setup\` had failed:\n${setupFailure}`,
  ];
  return { ...verdict, refusal: parts.filter(Boolean).join('\n\n') };
}

/** Gives its evidence if it fails. The hooks may not need it, and `verify` judges it later. */
async function runSetup(context: TurnContext, { workspace }: Submission, { staged, ...run }: Run) {
  const { repo } = run;
  const { setup } = repo;
  if (!setup) return;
  const { runner, input, secrets, transcript } = context;
  const { passed, output } = await setUp(setup, {
    ...{ ...run, runner, checks: repo, cwd: staged.checkout.path, transcript },
    ...{ redact: secrets.redact, timeoutMinutes: input.timeoutMinutes },
    ...{ copied: staged.checkout.copied, targets: workspace.targets },
  });
  return passed ? undefined : excerptOf(output, 1500);
}

async function preCommit(context: TurnContext, { brief }: Submission, run: Run): Promise<Verdict> {
  const { staged, git } = run;
  const start = await git.beforeHooks();
  if (!staged.hooks['pre-commit']) return {};
  for (let runs = 1, before = start; ; runs++) {
    const result = await runHook(context, run, 'pre-commit');
    if (!result) {
      await git.beforeHooks(start);
      return {};
    }
    const { tree, patch } = await git.afterHook(start, staged.restored);
    const rewrites = patch.length > 0 ? patch : undefined;
    if (result.passed) return { rewrites };
    if (tree === before || runs === MOST_RUNS) {
      // The agent has one try, since a hook may ask for what the target lacks, such as a changelog's entry.
      if (brief.feedback.some(({ text }) => text.startsWith(REFUSED)))
        await requireOwnFault(context, run, result);
      return { rewrites, refusal: `${REFUSED}\n\n${await result.evidence()}` };
    }
    before = tree;
  }
}

/** Throws if the hook refuses the untouched target in the same words. That unstages the work. */
async function requireOwnFault(context: TurnContext, run: Run, refused: HookRun): Promise<void> {
  context.transcript.notice('Trying the hook on the untouched target, with nothing staged.');
  await run.git.beforeHooks('HEAD');
  const untouched = await runHook(context, run, 'pre-commit');
  if (!untouched || untouched.passed || untouched.gist !== refused.gist) return;
  const why = 'It refuses the untouched target in the same words, with nothing staged.';
  const part = "get past the repo's pre-commit hook";
  throw cannotRun(run.repo, part, run.staged.hooks['pre-commit'], why, await refused.evidence());
}

async function commitMsg(
  context: TurnContext,
  { brief: { task }, work, messages }: Submission,
  run: Run,
): Promise<Verdict> {
  if (!run.staged.hooks['commit-msg']) return {};
  const project = splitAggregate(context.job.aggregate).id;
  const trailers = {
    // The change gets its id only when it is offered.
    ...{ id: `${project}-c1-00000000`, project, task: task.id, requirements: task.requirements },
    ...{ squashed: work.head, agent: context.input.agent?.name, keepsOwn: true },
  };
  let refusal;
  for (const text of messages) {
    const result = await runHook(context, run, 'commit-msg', withTrailers(text, trailers));
    if (!result) return {};
    if (result.passed) return { message: withoutTrailers(result.message) || text };
    refusal ??= [
      `The repo's commit-msg hook refused the message "${text.split('\n', 1)[0]}":`,
      await result.evidence(),
      'Give a message that it takes: end your reply with it, in a fenced block labelled `commit`, ' +
        'or make a commit with it, as `git commit --allow-empty` can. No file needs to change.',
    ].join('\n\n');
  }
  return { refusal };
}
