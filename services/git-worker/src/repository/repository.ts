import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { keyedLock } from '@bloom/event-log';
import { git, GitError, type GitOptions, type GitResult, tryGit } from '@bloom/git';
import { setupFailure } from '../failures.ts';
import { type Config, configOf, listSettings, safeguards } from './config.ts';
import { outlastRefLock } from './ref-locks.ts';

/** The branch's, HEAD's, ORIG_HEAD's and that of the packed refs can all be left at once. */
const MOST_LOCKS = 5;

const FIND_GIT_DIRS = ['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir'];

const cannotOpen = (path: string, why: string) =>
  setupFailure(
    `Bloom cannot open the repo at ${path}. If it was moved or removed, put it back.\n${why}`,
  );

const withLock = keyedLock();

/**
 * A repo, seen from one of its checkouts, for the length of one job. Every command goes through
 * here, so that none runs what an agent wrote or is stopped by a dead git's lock.
 */
export class Repository {
  private constructor(
    readonly path: string,
    /** This checkout's own git directory. */
    readonly gitDir: string,
    /** The one that all worktrees share, with the refs and the objects. */
    readonly commonDir: string,
    readonly config: Config,
    readonly signal: AbortSignal | undefined,
  ) {}

  static async open(path: string, signal?: AbortSignal): Promise<Repository> {
    // Without a ceiling, a repo that was removed would be taken for the one around it.
    const options = { signal, env: { GIT_CEILING_DIRECTORIES: dirname(path) } };
    try {
      const settings = await listSettings(path, options);
      // Where git read the config says, for most repos, all that a second run would.
      const dotGit = join(path, '.git');
      const local = settings.find(({ scope }) => scope === 'local');
      const isPlain = local?.file === '.git/config' && existsSync(join(dotGit, 'config'));
      const [gitDir = '', commonDir = gitDir, subfolder] = isPlain
        ? [realpathSync.native(dotGit)]
        : (await git(path, [...FIND_GIT_DIRS, '--show-prefix'], options)).split('\n');
      // git passes a ceiling that holds a colon, and one that a link leads round.
      if (subfolder) throw cannotOpen(path, 'It is only a folder of another repo.');
      return new Repository(path, gitDir, commonDir, configOf(settings, path, commonDir), signal);
    } catch (error) {
      throw error instanceof GitError ? cannotOpen(path, error.stderr) : error;
    }
  }

  /** Another of its checkouts, which is most often this one. */
  async at(path: string): Promise<Repository> {
    return path === this.path ? this : Repository.open(path, this.signal);
  }

  async try(args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    const config = { ...safeguards(this.config), ...options.config };
    const settled = { signal: this.signal, ...options, config };
    for (let locks = 0; ; locks++) {
      const result = await tryGit(this.path, args, settled);
      if (result.exitCode === 0 || locks === MOST_LOCKS) return result;
      if (!(await outlastRefLock(result.stderr, this, this.signal))) return result;
    }
  }

  async git(args: readonly string[], options?: GitOptions): Promise<string> {
    const result = await this.try(args, options);
    if (result.exitCode !== 0) throw new GitError(args, result);
    return result.stdout;
  }

  /** For commands that exit with 1 to say "no" or "none", which gives null. */
  async ask(args: readonly string[], options?: GitOptions): Promise<string | null> {
    const result = await this.try(args, options);
    if (result.exitCode > 1) throw new GitError(args, result);
    return result.exitCode === 0 ? result.stdout : null;
  }

  /** The id that `revision` names, if any. */
  resolve(revision: string): Promise<string | null> {
    return this.ask(['rev-parse', '--verify', '--quiet', '--end-of-options', revision]);
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return (await this.ask(['merge-base', '--is-ancestor', ancestor, commit])) !== null;
  }

  /** Runs `work` alone among this process's writers to the repo, unless the job ended meanwhile. */
  withLock<T>(work: () => Promise<T>): Promise<T> {
    return withLock(this.commonDir, () => {
      this.signal?.throwIfAborted();
      return work();
    });
  }
}
