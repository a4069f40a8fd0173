import { type GitHubBinding, type Repo, splitAggregate } from '@bloom/contracts';
import { keyedLock } from '@bloom/event-log';
import type { GitHubRepo } from '@bloom/github';
import { fastForward } from '../checkout/fast-forward.ts';
import { NO_TERMINAL, setupFailure, withRemote } from '../failures.ts';
import type { Host } from '../host.ts';
import { transferLfs, usesLfs } from '../lfs/objects.ts';
import { branchHead, gitHubHead } from '../repository/branches.ts';
import { hasWhole } from '../repository/commits.ts';
import { ownRefs } from '../repository/own-refs.ts';
import { Repository } from '../repository/repository.ts';
import { FETCH, pushWithLease } from '../repository/transfers.ts';

export const ACCESS_REMEDY = 'Check that the token or App may read and write its contents.';

const withFetchLock = keyedLock();

/** The project whose job it is. A host request has no signal. */
export interface Asker {
  aggregate: string;
  signal?: AbortSignal;
}

export type Pushed = { outcome: 'pushed' | 'moved' } | { outcome: 'refused'; reason: string };

function bindingOf({ name, github }: Repo): GitHubBinding {
  if (github) return github;
  throw setupFailure(`${name} is not connected to GitHub. Run \`bloom github connect\`.`);
}

export const apiOf = async (host: Host, repo: Repo, { aggregate }: Asker): Promise<GitHubRepo> =>
  (await host.gitHub(splitAggregate(aggregate).id)).repo(bindingOf(repo).name);

/**
 * The host's repo together with its repo on GitHub, for one job. git reaches GitHub by URL, with
 * the credential in its environment, so the owner's remotes and config are neither used nor changed.
 */
export class Upstream {
  readonly name: string;

  private constructor(
    readonly repo: Repo,
    readonly repository: Repository,
    readonly api: GitHubRepo,
    private readonly host: Host,
  ) {
    this.name = bindingOf(repo).name;
  }

  static async open(host: Host, repo: Repo, asker: Asker): Promise<Upstream> {
    const api = await apiOf(host, repo, asker);
    return new Upstream(repo, await Repository.open(repo.path, asker.signal), api, host);
  }

  /** As it was last fetched. */
  head(branch: string): Promise<string | null> {
    return gitHubHead(this.repository, this.repo, branch);
  }

  /** Brings Bloom's copy of GitHub's branches up to date, and of these pull requests' heads. */
  async fetch(pulls: readonly number[] = []): Promise<void> {
    const refspecs = [
      `+refs/heads/*:${ownRefs.gitHubBranch(this.name, '*')}`,
      ...pulls.map(
        (number) => `+refs/pull/${number}/head:${ownRefs.gitHubPull(this.name, number)}`,
      ),
    ];
    await withFetchLock(this.repository.commonDir, () =>
      this.reach('fetch from', async ({ url, options }) => {
        const args = [...FETCH, '--prune', '--no-prune-tags', '--', url, ...refspecs];
        await this.repository.git(args, options);
      }),
    );
  }

  /** Asks by id for what no ref brought, as after a forced push. Gives what GitHub would not send. */
  async obtain(commits: readonly string[]): Promise<string[]> {
    if (await hasWhole(this.repository, ...commits)) return [];
    const missing = [];
    for (const commit of new Set(commits)) {
      if (await hasWhole(this.repository, commit)) continue;
      const { exitCode } = await this.reach('fetch from', ({ url, options }) =>
        this.repository.try([...FETCH, '--', url, commit], options),
      );
      if (exitCode !== 0) missing.push(commit);
    }
    return missing;
  }

  /** Moves GitHub's branch only if it is still at `from`; null means that it must not exist. */
  push(branch: string, { from, to }: { from: string | null; to: string }): Promise<Pushed> {
    const { repository } = this;
    return this.reach(`push ${branch} to`, async ({ url, options }) => {
      // LFS would do this in its pre-push hook, and no hook runs.
      if (await usesLfs(repository, to)) await transferLfs(repository, ['push', url, to], options);
      const reason = await pushWithLease(repository, url, { branch, from, to }, options);
      if (reason === null) return { outcome: 'pushed' };

      // GitHub also refuses a push that loses a race at its own end.
      await this.fetch();
      return (await this.head(branch)) === from
        ? { outcome: 'refused', reason }
        : { outcome: 'moved' };
    });
  }

  /** Makes a branch that GitHub lacks, or says why it cannot. One that someone made meanwhile stays. */
  async create(branch: string, commit: string): Promise<void> {
    const pushed = await this.push(branch, { from: null, to: commit });
    if (pushed.outcome === 'refused') throw this.refusal(branch, pushed.reason);
    await this.fetch();
  }

  /** Call it after `fetch`. */
  async ensureTarget({ target, base }: { target: string; base: string }): Promise<void> {
    if (await this.head(target)) return;
    const start = await this.head(base);
    if (!start) throw setupFailure(`${this.name} has neither ${target} nor ${base}. Push one.`);
    await this.create(target, start);
  }

  refusal(branch: string, reason: string) {
    const remedy = /create or update workflow/.test(reason)
      ? 'It changes a workflow. Give a classic token the `workflow` scope, or a fine-grained token or an App the Workflows permission.'
      : "Check that branch's rules.";
    return setupFailure(
      `GitHub refused Bloom's push to ${branch} in ${this.name}. ${remedy}\n${reason}`,
    );
  }

  /** Brings the local branch up to GitHub's where that is harmless. Nothing depends on it. */
  async follow(branch: string): Promise<void> {
    const { repository } = this;
    try {
      const obstacle = await repository.withLock(async () => {
        const [from, to] = [await branchHead(repository, branch), await this.head(branch)];
        if (!from || !to || from === to || !(await repository.contains(to, from))) return null;
        return fastForward(repository, branch, { from, to });
      });
      if (obstacle) this.host.logger.info({ branch, obstacle }, 'Left a branch behind GitHub');
    } catch (error) {
      repository.signal?.throwIfAborted();
      this.host.logger.warn({ err: error, branch }, 'Could not bring a branch up to GitHub');
    }
  }

  private async reach<T>(
    doing: string,
    step: (access: { url: string; options: { config: Record<string, string> } }) => Promise<T>,
  ): Promise<T> {
    const { url, config } = await this.api.gitAccess();
    return withRemote({ doing: `${doing} ${this.name}`, remedy: ACCESS_REMEDY }, () =>
      step({ url, options: { ...NO_TERMINAL, config } }),
    );
  }
}

/** git's settings for a remote at `url`: Bloom's credential, if that is the connected repo. */
export async function credentialFor(host: Host, repo: Repo, asker: Asker, url?: string) {
  if (repo.delivery !== 'github') return {};
  const access = await (await apiOf(host, repo, asker)).gitAccess();
  return access.url === url ? access.config : {};
}

/** For work that reads a repo's branches: on GitHub, it first makes them current. */
export async function fetchIfConnected(
  host: Host,
  repo: Repo,
  asker: Asker,
  commits: readonly string[] = [],
): Promise<void> {
  if (repo.delivery !== 'github') return;
  const upstream = await Upstream.open(host, repo, asker);
  await upstream.fetch();
  await upstream.obtain(commits);
}
