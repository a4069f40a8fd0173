// Starting git costs more than most of what Bloom asks of it. So each repo has two gits that stay
// running between jobs: one reads refs and objects, and one moves refs.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { GitPipe } from '@bloom/git';
import { LRUCache } from 'lru-cache';
import { stampOf } from './remembered.ts';

export interface GitObject {
  id: string;
  type: string;
  size: number;
}

/** `to: null` deletes it. `from` must still hold, if it is given; null means that the ref must not exist. */
export interface RefMove {
  ref: string;
  to: string | null;
  from?: string | null;
}

export const MOVE_REFS = ['update-ref', '-m', 'bloom', '-z', '--stdin'];
const MOVED = 'start: ok\ncommit: ok\n';
const HEADER = /^([0-9a-f]+) (blob|tree|commit|tag) (\d+)$/;

/** All of them, or none. */
export function transactionOf(moves: readonly RefMove[]): string {
  const commands = moves.map(({ ref, to, from }) => {
    if (to === null) return `option no-deref\0delete ${ref}\0${from ?? ''}\0`;
    return from === null ? `create ${ref}\0${to}\0` : `update ${ref}\0${to}\0${from ?? ''}\0`;
  });
  return `start\0${commands.join('')}commit\0`;
}

function headerOf(output: Buffer) {
  const end = output.indexOf('\n');
  if (end < 0) return undefined;
  const [, id, type = '', size] = HEADER.exec(output.toString('latin1', 0, end)) ?? [];
  return { length: end + 1, object: id ? { id, type, size: Number(size) } : null };
}

export class Session {
  readonly #objects: GitPipe;
  readonly #refs: GitPipe;
  #packs = { stamp: '', names: [] as string[] };

  constructor(
    path: string,
    config: Record<string, string>,
    /** Of the files that git read its settings from. */
    readonly stamp: string,
  ) {
    this.#objects = new GitPipe(path, ['cat-file', '--batch-command'], config);
    this.#refs = new GitPipe(path, MOVE_REFS, config);
  }

  /** Null where `revision` names nothing. A name with a line break is never found. */
  async find(revision: string): Promise<GitObject | null> {
    if (/[\n\r\0]/.test(revision)) return null;
    const answer = await this.#objects.ask(`info ${revision}\n`, (it) => headerOf(it)?.length);
    return headerOf(answer)?.object ?? null;
  }

  async read(revision: string): Promise<(GitObject & { content: Buffer }) | null> {
    if (/[\n\r\0]/.test(revision)) return null;
    const answer = await this.#objects.ask(`contents ${revision}\n`, (output) => {
      const header = headerOf(output);
      return header && header.length + (header.object ? header.object.size + 1 : 0);
    });
    const { length, object } = headerOf(answer) ?? {};
    return object ? { ...object, content: answer.subarray(length, -1) } : null;
  }

  async moveRefs(moves: readonly RefMove[]): Promise<void> {
    await this.#refs.ask(transactionOf(moves), () => MOVED.length);
  }

  /** A running git finds new packs by itself, but would go on reading one that `git gc` has deleted. */
  endIfPacksWent(commonDir: string): void {
    const folder = join(commonDir, 'objects', 'pack');
    const { stamp, changedAt } = stampOf([folder]);
    if (stamp === this.#packs.stamp || changedAt === 0) return;
    const names = new Set(readdirSync(folder).filter((name) => name.endsWith('.pack')));
    if (this.#packs.names.some((name) => !names.has(name))) this.end();
    this.#packs = { stamp, names: [...names] };
  }

  end(): void {
    this.#objects.end();
    this.#refs.end();
  }
}

const sessions = new LRUCache<string, Session>({ max: 1000, dispose: (session) => session.end() });

/** The checkout's session, or a new one where its settings have changed since that began. */
export function sessionAt(path: string, config: Record<string, string>, stamp: string): Session {
  const known = sessions.get(path);
  if (known?.stamp === stamp) return known;
  const session = new Session(path, config, stamp);
  sessions.set(path, session);
  return session;
}
