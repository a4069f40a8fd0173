import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { keyedLock } from '@bloom/event-log';
import { git, GitError, type GitOptions, type GitResult, tryGit } from '@bloom/git';
import { setupFailure } from '../failures.ts';
import { isJustUnder } from './ancestry.ts';
import {
  type Config,
  configOf,
  filesBehind,
  identityIn,
  listSettings,
  safeguards,
  type Setting,
} from './config.ts';
import { outlastRefLock } from './ref-locks.ts';
import { Remembered, stampOf } from './remembered.ts';
import { MOVE_REFS, type RefMove, type Session, sessionAt, transactionOf } from './session.ts';

/** The branch's, HEAD's, ORIG_HEAD's and that of the packed refs can all be left at once. */
const MOST_LOCKS = 5;

const FIND_GIT_DIRS = ['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir'];

const cannotOpen = (path: string, why: string) =>
  setupFailure(
    `Bloom cannot open the repo at ${path}. If it was moved or removed, put it back.\n${why}`,
  );

const withLock = keyedLock();

interface Opened {
  path: string;
  gitDir: string;
  commonDir: string;
  settings: Setting[];
  config: Config;
}

const opened = new Remembered<Opened>();

async function look(path: string, signal?: AbortSignal): Promise<Opened> {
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
    return { path, gitDir, commonDir, settings, config: configOf(settings, path, commonDir) };
  } catch (error) {
    throw error instanceof GitError ? cannotOpen(path, error.stderr) : error;
  }
}

const filesOf = (found: Opened) => filesBehind(found.settings, found);

/**
 * A repo, seen from one of its checkouts, for the length of one job. Every command goes through
 * here, so that none runs what an agent wrote or is stopped by a dead git's lock.
 */
export class Repository {
  readonly path: string;
  /** This checkout's own git directory. */
  readonly gitDir: string;
  /** The one that all worktrees share, with the refs and the objects. */
  readonly commonDir: string;
  /** Every setting that git reads here, in order. `config` has those that Bloom goes by. */
  readonly settings: readonly Setting[];
  readonly config: Config;
  readonly session: Session;

  private constructor(
    found: Opened,
    readonly signal: AbortSignal | undefined,
  ) {
    ({ path: this.path, gitDir: this.gitDir, commonDir: this.commonDir } = found);
    ({ settings: this.settings, config: this.config } = found);
    const config = { ...safeguards(found.config), ...identityIn(found) };
    this.session = sessionAt(found.path, config, stampOf(filesOf(found)).stamp);
    this.session.endIfPacksWent(found.commonDir);
  }

  /** Its settings are read, and guarded, again whenever one of their files has changed. */
  static async open(path: string, signal?: AbortSignal): Promise<Repository> {
    signal?.throwIfAborted();
    return new Repository(await opened.get(path, () => look(path, signal), filesOf), signal);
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

  /** The id of the object that `revision` names, if the repo has one. */
  async resolve(revision: string): Promise<string | null> {
    this.signal?.throwIfAborted();
    return (await this.session.find(revision))?.id ?? null;
  }

  /** The text of a blob, or null if there is no such thing. */
  async text(revision: string): Promise<string | null> {
    const object = await this.session.read(revision);
    return object?.type === 'blob' ? object.content.toString() : null;
  }

  /** Moves all of them, or none and throws. */
  async moveRefs(...moves: RefMove[]): Promise<void> {
    this.signal?.throwIfAborted();
    await this.session.moveRefs(moves).catch(async (error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      // The refusal may have been of another job's move, or for a lock that `git` outlasts.
      await this.git(MOVE_REFS, { input: transactionOf(moves), config: identityIn(this) });
    });
  }

  /** Deletes a ref of Bloom's own, unless it has moved on. */
  async dropRef(ref: string, from: string): Promise<void> {
    if ((await this.resolve(ref)) !== from) return;
    await this.moveRefs({ ref, to: null, from }).catch((error: unknown) => {
      if (!(error instanceof GitError)) throw error;
    });
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    if (await isJustUnder(this.session, commit, ancestor)) return true;
    if (await isJustUnder(this.session, ancestor, commit)) return false;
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
