import { randomUUID } from 'node:crypto';
import { readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import {
  ATTACHMENTS_FOLDER,
  type GitAuthor,
  CommitId,
  differenceOf,
  DiffId,
  type HostResult,
  JobFailure,
  type PersonAtWork,
  type TurnResult,
  type Workspace,
} from '@bloom/contracts';
import { authorName, BLOOM_EMAIL, conventional } from '@bloom/git';
import type { Sandbox, Secrets } from '@bloom/sandbox';
import { listed } from '../output/listed.ts';
import type { Place } from '../places/places.ts';
import { type Facts, factsIn, runScript, type Script } from './scripts.ts';
import { gitIdentity } from './settings.ts';

export interface Merge {
  name: string;
  commit: string;
}

/** How Bloom commits what it finds uncommitted. */
export interface Signature {
  message: string;
  agent?: string;
  /** Where a git directory that the agent destroyed starts again. */
  lastHead?: string;
  rules?: HostResult<'ReadRules'>;
  /** With a person there, turns leave git's state to them, and commit only what they approve. */
  person?: PersonAtWork;
  author?: GitAuthor;
}

/** What holds a workspace's work apart from the workspace. */
export interface Elsewhere {
  /** Commits that are safe, with their ancestors. */
  safe: string[];
  /** A commit whose change is in this one is safe too. */
  target?: string | null;
  /** The head of a branch that would be deleted with the workspace. */
  going?: string | null;
  /** A snapshot of the files, which stays in the repo. */
  saved?: string;
  /** A finished task's workspace is being cleared, and nobody is asked. */
  tidying?: boolean;
}

export interface Gathered {
  work: NonNullable<TurnResult['work']>;
  /** The branch that keeps a rebase which was left half done. */
  unfinishedRebase: string | undefined;
  /** The first merge that is still to do, because it conflicts. */
  conflicting: Merge | undefined;
  /** The message of the newest commit that an agent or a person made. */
  lastMessage: string;
  /** What was put right or set aside, for the transcript. */
  notices: string[];
}

/** All that Bloom does with git in a workspace. Each method is one launch in its sandbox. */
export class WorkspaceGit {
  constructor(
    private readonly sandbox: Sandbox,
    private readonly place: Place,
    private readonly workspace: Workspace,
    private readonly secrets: Secrets,
    private readonly signature: Signature = { message: 'Add the lockfile that setup made' },
  ) {}

  /** Merges until one conflicts. Gives the files to resolve, and that merge if it began now. */
  async prepare(merges: Merge[], { forTask }: { forTask: boolean }) {
    const script = this.signature.person ? 'person-prepare' : 'prepare';
    const env = { BLOOM_FOR_TASK: forTask ? 'yes' : '' };
    const facts = await this.#run(script, this.#pairs(merges), { env });
    const message = this.#obstacleIn(facts);
    if (message) throw new JobFailure({ kind: 'setup', message });
    return { conflicts: facts('conflict'), conflicting: conflictingIn(facts, merges) };
  }

  /** What is uncommitted now is not `setup`'s doing. */
  async beforeSetup(): Promise<void> {
    await this.#run('before-setup', []);
  }

  /** Gives the first 2,000 of those paths. */
  async noteWhatSetupMade(): Promise<string[]> {
    return (await this.#run('after-setup', []))('made');
  }

  async noteNotSetups(paths: string[]): Promise<void> {
    await this.#run('not-setups', [], { input: Buffer.from(`${paths.join('\n')}\n`) });
  }

  /**
   * Commits everything to the workspace's branch, does the `merges` that are clean, and bundles.
   * After the gate has `refused` the work, its commits become one, so a file that is deleted is gone.
   * With a person there, it commits only when `handingIn`, and otherwise bundles a snapshot.
   */
  async gather(merges: Merge[], { refused = false, handingIn = true } = {}): Promise<Gathered> {
    const { person, agent } = this.signature;
    const { commit, tip } = this.signature.rules?.rewritten ?? {};
    const env = {
      BLOOM_REFUSED: refused ? 'yes' : '',
      BLOOM_REWRITTEN: commit ? `${commit} ${tip}` : '',
      BLOOM_HAND_IN: !handingIn ? '' : agent ? 'agent' : 'person',
    };
    const script = person ? 'person-gather' : 'gather';
    const { facts, sent } = await this.#bundle(script, this.#pairs(merges), env);
    const named = (fact: string) => (has(fact) ? facts(fact).map(this.secrets.redact) : undefined);
    const has = (fact: string) => facts(fact).length > 0;

    const { branch } = this.workspace;
    const leaking = facts('module').filter((_, at) =>
      this.secrets.isIn(facts(`written${at}`).join('\n')),
    );
    const notices = [
      has('rebuilt') && 'The git directory was damaged. Bloom made a new one from the files.',
      has('strayed') && `Commits made away from ${branch} were brought onto it.`,
      has('attachments') && 'Attachments were taken out of the commits that held them.',
      has('squashed') && "The work's commits were made one, so that none holds what must not land.",
      has('side') && `Kept in the workspace, and not handed in: ${listed(facts('side'))}.`,
    ];
    return {
      work: {
        ...{ ...sent, changed: has('changed') },
        ...{ obstacle: this.#obstacleIn(facts), unapproved: this.#unapprovedIn(facts) },
        ...{
          ignored: named('ignored'),
          inSubmodules: named('submodule'),
          leakingSubmodules: leaking.length > 0 ? leaking : undefined,
          marked: named('marked'),
        },
      },
      unfinishedRebase: facts('rebase')[0],
      conflicting: conflictingIn(facts, merges),
      lastMessage: facts('message').join('\n').trim(),
      notices: notices.filter((notice) => notice !== false),
    };
  }

  /** Bundles the commits of the workspace's branch, and nothing that is uncommitted. */
  async gatherCommits(): Promise<Gathered['work']> {
    return { ...(await this.#bundle('branch', [], {})).sent, changed: false };
  }

  /** Gives it its target as a ref, and its owner's name for their commits. */
  async readyForPerson(): Promise<void> {
    await this.#run('person-arrives', []);
  }

  /** Where hooks run: puts the files back as they are staged, or as in `commit`, and gives their tree. */
  async beforeHooks(commit?: string): Promise<string> {
    return CommitId.parse((await this.#run('before-hooks', commit ? [commit] : []))('tree').at(-1));
  }

  /** Gives the files' tree, and a patch from `start` of the rewrites to keep, without `restored`. */
  async afterHook(start: string, restored: string[]) {
    const file = join(this.place.folder, 'rewrites.patch');
    const more = { bundle: file, env: { BLOOM_RESTORED: restored.join('\n') } };
    const facts = await this.#run('after-hook', [start], more);
    return { tree: facts('tree').at(-1) ?? start, patch: await readFile(file) };
  }

  /** False where the patch does not fit the files, which are then as they were. */
  async apply(patch: Buffer): Promise<boolean> {
    return (await this.#run('apply', [], { input: patch }))('applied').length > 0;
  }

  /** What would be lost with the workspace. */
  async inspect({ safe, target, going, saved, tidying }: Elsewhere): Promise<Facts> {
    const env = {
      BLOOM_TARGET: target ?? '',
      BLOOM_GOING: going ?? '',
      BLOOM_SAVED: saved ?? '',
      BLOOM_TIDYING: tidying ? 'yes' : '',
    };
    const file = join(this.place.folder, `${randomUUID()}.part`);
    try {
      await this.#run('inspect', safe, { env, bundle: file });
      return factsIn(await readFile(file, 'utf8'));
    } finally {
      await rm(file, { force: true });
    }
  }

  /** Writes at most `bytes` of what would be merged to `file`, and gives its id and its base. */
  async diff({ file, bytes }: { file: string; bytes: number }) {
    const more = { bundle: file, env: { BLOOM_MOST_BYTES: String(bytes) } };
    const facts = await this.#run('diff', [], more);
    return { id: DiffId.parse(facts('id').at(-1)), base: CommitId.parse(facts('base').at(-1)) };
  }

  /** Writes at most `bytes` of its files' paths to `file`, in the form that files.sh describes. */
  async listFiles({ file, bytes }: { file: string; bytes: number }): Promise<void> {
    await this.#run('files', [], { bundle: file, env: { BLOOM_MOST_BYTES: String(bytes) } });
  }

  /** Runs a script that reports a head, and bundles it unless the repo has it. */
  async #bundle(name: Script['name'], args: string[], env: Script['env']) {
    const draft = join(this.place.folder, `${randomUUID()}.part`);
    try {
      const facts = await this.#run(name, args, { bundle: draft, env });
      const head = CommitId.parse(facts('head').at(-1));
      const branchHead = CommitId.optional().parse(facts('branch').at(-1));
      const bundle = facts('bundled').length > 0 ? join(this.place.folder, `${head}.bundle`) : null;
      if (bundle) await rename(draft, bundle);
      await this.#dropBundlesBut(bundle);
      return { facts, sent: { head, bundle, branchHead } };
    } finally {
      await rm(draft, { force: true });
    }
  }

  #obstacleIn(facts: Facts): string | undefined {
    const [obstacle] = facts('obstacle');
    const left = `Bloom has left ${this.workspace.path} as it is.`;
    return obstacle && this.secrets.redact(`${left} ${obstacle}`).slice(0, 2000);
  }

  #unapprovedIn(facts: Facts): Gathered['work']['unapproved'] {
    const [diff] = facts('unapproved');
    if (diff === undefined) return;
    const { redact } = this.secrets;
    const patch = redact(facts('patch').join('\n'));
    return { diff: DiffId.parse(diff), ...differenceOf(facts('differs').map(redact), patch) };
  }

  /** A turn's bundle is imported before the next turn, whose own holds all of the branch. */
  async #dropBundlesBut(kept: string | null): Promise<void> {
    this.place.check();
    const files = (await readdir(this.place.folder)).map((name) => join(this.place.folder, name));
    const spent = files.filter((file) => /\.(bundle|part)$/.test(file) && file !== kept);
    await Promise.all(spent.map((file) => rm(file, { force: true })));
  }

  /** Each commit with its merge's message, in a form that message linters pass over. */
  #pairs(merges: Merge[]): string[] {
    const into = this.workspace.branch;
    return merges.flatMap(({ commit, name }) => [commit, `Merge ${oneLine(name)} into ${into}`]);
  }

  #run(name: Script['name'], args: string[], more: Partial<Script> = {}): Promise<Facts> {
    const { path, branch, base, objects, copied, convention } = this.workspace;
    const { message, agent, lastHead = base, rules, person, author } = this.signature;
    const env = {
      ...(person && {
        BLOOM_TARGET: rules?.rewritten?.commit ?? rules?.targets?.[0]?.[1] ?? base,
        BLOOM_MERGED: person.merged.join('\n'),
        BLOOM_APPROVED: person.approved,
        BLOOM_COAUTHOR: person.coauthor
          ? `${oneLine(authorName(person.coauthor))} <${BLOOM_EMAIL}>`
          : '',
      }),
      ...more.env,
      ...gitIdentity(agent),
      BLOOM_AUTHOR_NAME: oneLine(author?.name ?? ''),
      BLOOM_AUTHOR_EMAIL: oneLine(author?.email ?? ''),
      BLOOM_BRANCH: branch,
      BLOOM_BASE: base,
      BLOOM_LAST_HEAD: lastHead,
      BLOOM_OBJECTS: objects,
      BLOOM_COPIED: copied.join('\n'),
      BLOOM_ATTACHMENTS: ATTACHMENTS_FOLDER,
      BLOOM_MESSAGE: conventional(oneLine(message), convention, 'chore'),
      BLOOM_EXCLUDES: rules?.excludes ?? '',
      BLOOM_TARGETS: rules?.targets?.map((pair) => pair.join(' ')).join('\n') ?? '',
      BLOOM_SQUASHES: rules?.squashes.map((pair) => pair.join(' ')).join('\n') ?? '',
    };
    const around = { signal: this.place.signal, redact: this.secrets.redact, path };
    return runScript(this.sandbox, { ...more, name, args, env }, around);
  }
}

const oneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, ' ').slice(0, 200);

const conflictingIn = (facts: Facts, merges: Merge[]) =>
  merges.find(({ commit }) => facts('conflicting').includes(commit));
