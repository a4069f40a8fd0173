import { existsSync } from 'node:fs';
import {
  type HostInput,
  type HostResult,
  JobFailure,
  LOCAL_OWNER,
  STATUS_LABELS,
} from '@bloom/contracts';
import { git } from '@bloom/git';
import type { GitHubRepo, RepoReport } from '@bloom/github';
import { withScratchFile } from '../disk.ts';
import { setupFailure } from '../failures.ts';
import type { Host } from '../host.ts';
import { emptyTree, writeCommit } from '../repository/commits.ts';
import { GUEST, readConfig } from '../repository/config.ts';
import { Repository } from '../repository/repository.ts';
import { ANY_TASKS_BRANCH, commitProblems, needsOwnersCommit } from './commit-rules.ts';

/** Any other kind of work gets its label when a task first has it. */
const KINDS = ['feature', 'fix', 'refactor', 'test', 'docs', 'design', 'chore'];
const LABELS = [...KINDS.map((kind) => `type:${kind}`), ...STATUS_LABELS];

type Input = HostInput<'ConnectGitHub'>;

/** Writes nothing to a repo that Bloom could not work in. */
export async function connectRepo(host: Host, input: Input): Promise<HostResult<'ConnectGitHub'>> {
  const { account, project } = input;
  const api = (await host.gitHub({ account, project })).repo(input.name);
  const report = await inspect(api, input);
  const { name, url, login, cloneUrl, problems, rules } = report;
  const onCommits = [rules, await api.branchRules(ANY_TASKS_BRANCH)];
  const ownersCommits = needsOwnersCommit(onCommits);
  if (ownersCommits) problems.push(...commitProblems(await gitSettings(host, input), onCommits));
  if (problems.length > 0) throw setupFailure(problems.join('\n'));
  if (onCommits.some(({ signatures }) => signatures)) await trySigning(input);

  await api.ensureLabels(LABELS);
  const noWebhook = input.webhook && (await registerWebhook(api, report, input.webhook));
  const unreadable =
    rules.requiredApprovals === null &&
    `Only an administrator can read how many approvals ${rules.branch} needs. Bloom waits until GitHub allows each merge.`;
  const { requiredChecks, requiredApprovals, mergeMethods, mergeQueue } = rules;
  return {
    binding: {
      name,
      url,
      login,
      protected: rules.protected,
      requiredChecks,
      requiredApprovals,
      mergeMethods,
      mergeQueue,
      ownersCommits,
      webhook: input.webhook !== null && noWebhook === null,
    },
    cloneUrl,
    warnings: [noWebhook, unreadable].filter((warning) => typeof warning === 'string'),
  };
}

/** Those of the owner's checkout, or those that a clone of Bloom's will have. */
async function gitSettings(host: Host, { path, account }: Input) {
  if (path && existsSync(path)) return Repository.open(path);
  const config = await readConfig(host.home);
  return { config: account === LOCAL_OWNER ? config : new Map(config).set(GUEST, 'true') };
}

/** Settings can look right while the key is missing or locked. The commit is on no branch. */
async function trySigning({ path }: Input): Promise<void> {
  async function signIn(folder: string) {
    const repository = await Repository.open(folder);
    const tree = await emptyTree(repository);
    await writeCommit(repository, { tree, parents: [], message: 'Try signing\n' });
  }
  if (path && existsSync(path)) return signIn(path);
  await withScratchFile(async (scratch) => {
    await git('/', ['init', '--quiet', '--bare', scratch]);
    await signIn(scratch);
  });
}

/** A target that GitHub lacks is no problem, as Bloom makes it from the default branch. */
async function inspect(api: GitHubRepo, { branch }: Input): Promise<RepoReport> {
  const report = await api.inspect(branch);
  if (report.rules.head !== null || branch === undefined) return report;
  return { ...report, problems: (await api.inspect()).problems };
}

/** Gives why there is none, or null. */
async function registerWebhook(
  api: GitHubRepo,
  { name, login, canManageWebhooks }: RepoReport,
  webhook: NonNullable<Input['webhook']>,
): Promise<string | null> {
  const instead = `Bloom polls instead. An administrator can add one for ${webhook.url}.`;
  if (!canManageWebhooks) return `${login} may not add a webhook to ${name}, so ${instead}`;
  try {
    await api.ensureWebhook(webhook);
    return null;
  } catch (error) {
    // An administrator's token may still lack the scope, and GitHub refuses some addresses.
    if (!(error instanceof JobFailure) || error.failure.kind !== 'setup') throw error;
    return `${error.message}\n${instead}`;
  }
}
