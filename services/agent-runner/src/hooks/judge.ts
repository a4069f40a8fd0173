import { join } from 'node:path';
import {
  JobFailure,
  type Repo,
  splitAggregate,
  type StagedWork,
  type TaskBrief,
  token,
  type Workspace,
} from '@bloom/contracts';
import { excerptOf } from '@bloom/domain';
import { askHost } from '@bloom/event-log';
import { withoutTrailers, withTrailers } from '@bloom/git';
import type { Sandbox } from '@bloom/sandbox';
import { CHECKOUT_PREFIX } from '../checks/checkout.ts';
import { runCommand } from '../checks/command.ts';
import { WorkspaceGit } from '../git/workspace-git.ts';
import { listed } from '../output/listed.ts';
import { throwAway } from '../places/bin.ts';
import { openSandbox } from '../places/sandbox.ts';
import type { TurnContext } from '../turns/agent.ts';
import { unlessAborted } from '../waiting.ts';
import { runHook } from './run-hook.ts';

const STAGING_MS = 5 * 60_000;
/** A formatter refuses the commit that it rewrites, and one formatter's result may upset another. */
const MOST_RUNS = 3;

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

interface Run {
  sandbox: Sandbox;
  home: string;
  signal: AbortSignal;
  staged: StagedWork;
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
      const site = { workspace: checkout, repo, verifying: true };
      const sandbox = await openSandbox(runner, place, site);
      const git = new WorkspaceGit(sandbox, place, checkout, secrets);
      return await judgeStaged(context, submission, {
        sandbox,
        home: place.home,
        signal,
        staged,
        git,
      });
    } finally {
      if (place.isHeld()) {
        await throwAway(join(workspaces, id), workspaces);
        await throwAway(place.folder, workspaces);
      }
    }
  });
}

async function judgeStaged(context: TurnContext, submission: Submission, run: Run) {
  const setupFailure = await runSetup(context, submission.repo, run);
  let verdict: Verdict;
  try {
    verdict = await preCommit(context, run);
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
async function runSetup(context: TurnContext, repo: Repo, { staged, ...run }: Run) {
  const { setup } = repo;
  if (!setup) return;
  const { runner, input, secrets, transcript } = context;
  const { passed, output } = await runCommand(setup, {
    ...{ ...run, step: 'setup', runner, repo, checks: repo, cwd: staged.checkout.path, transcript },
    ...{ redact: secrets.redact, timeoutMinutes: input.timeoutMinutes },
  });
  return passed ? undefined : excerptOf(output, 1500);
}

async function preCommit(context: TurnContext, run: Run): Promise<Verdict> {
  const { staged, git } = run;
  const start = await git.beforeHooks();
  if (!staged.hooks['pre-commit']) return {};
  for (let runs = 1, before = start; ; runs++) {
    const { passed, output } = await runHook(context, run, 'pre-commit');
    const { tree, patch } = await git.afterHook(start, staged.restored);
    const rewrites = patch.length > 0 ? patch : undefined;
    if (passed) return { rewrites };
    if (tree === before || runs === MOST_RUNS) {
      return { rewrites, refusal: `The repo's pre-commit hook refused the change:\n\n${output}` };
    }
    before = tree;
  }
}

async function commitMsg(
  context: TurnContext,
  { brief: { task }, work, messages }: Submission,
  run: Run,
): Promise<Verdict> {
  if (!run.staged.hooks['commit-msg']) return {};
  const project = splitAggregate(context.job.aggregate).id;
  const trailers = {
    // The change gets its number only when it is offered.
    ...{ id: `${project}-c1`, project, task: task.id, requirements: task.requirements },
    ...{ squashed: work.head, agent: context.input.agent?.name, keepsOwn: true },
  };
  let refusal;
  for (const text of messages) {
    const result = await runHook(context, run, 'commit-msg', withTrailers(text, trailers));
    if (result.passed) return { message: withoutTrailers(result.message) || text };
    refusal ??= [
      `The repo's commit-msg hook refused the message "${text.split('\n', 1)[0]}":`,
      result.output,
      'Give a message that it takes: end your reply with it, in a fenced block labelled `commit`, ' +
        'or make a commit with it, as `git commit --allow-empty` can. No file needs to change.',
    ].join('\n\n');
  }
  return { refusal };
}
