import { type AggregateKind, type Commit, type Decider, splitAggregate } from '@bloom/contracts';
import { LRUCache } from 'lru-cache';
import type { EventLog } from '../connection.ts';
import { permanently } from '../persist.ts';
import { WEEK_MS } from '../topology.ts';
import { nextCommit } from './commits.ts';
import { loadSnapshot, saveSnapshot } from './snapshots.ts';

const CACHED_AGGREGATES = 2000;
const COMMITS_PER_SNAPSHOT = 200;
const SNAPSHOT_BYTES_PER_COMMIT = 2000;

export interface Rules {
  /** Changes whenever the shape of a state does, so that older snapshots are left unread. */
  version: string;
  deciders: Record<AggregateKind, Decider<unknown>>;
}

/** One aggregate's state, as far as this process has read. */
export class Folded {
  position = 0;
  state: unknown;
  /** The keys of the last week's commits, oldest first. */
  handled = new Map<string, { position: number; at: number }>();
  /** LOG no longer holds what was read, so the aggregate must be loaded afresh. */
  discarded = false;
  readonly decider: Decider<unknown>;
  #sinceSnapshot = 0;
  #snapshotBytes = 0;

  constructor(
    private readonly log: EventLog,
    private readonly rules: Rules,
    readonly aggregate: string,
  ) {
    const { kind, id } = splitAggregate(aggregate);
    this.decider = rules.deciders[kind];
    this.state = this.decider.initialState(id);
  }

  async load(): Promise<this> {
    const snapshot = await loadSnapshot(this.log, this.aggregate, this.rules.version);
    if (snapshot) {
      this.position = snapshot.position;
      this.state = snapshot.state;
      this.handled = new Map(snapshot.handled);
    }
    await this.catchUp();
    return this;
  }

  /** Reads forward, to the end or to `until`. */
  async catchUp(until = Infinity): Promise<void> {
    while (this.position < until) {
      const commit = await nextCommit(this.log, this.aggregate, this.position);
      if (!commit) break;
      this.apply(commit);
    }
  }

  /**
   * `commit` is the next one or, since readers run side by side, one already applied. `after` is the
   * state that it leaves, where its decision has folded it already.
   */
  apply(commit: Commit, after?: unknown): void {
    if (commit.position <= this.position) return;
    // What led to a tombstone may be purged, so every replica starts afresh from it, keys and all.
    const tombstone = commit.events.findLastIndex(({ type }) => type === 'ProjectDeleted');
    if (tombstone >= 0) this.handled.clear();
    this.state =
      after ??
      permanently(() =>
        commit.events
          .slice(Math.max(tombstone, 0))
          .reduce((state, event) => this.decider.evolve(state, event, commit.time), this.state),
      );
    this.position = commit.position;
    this.#remember(commit);
    this.#sinceSnapshot++;
  }

  async snapshotIfDue(): Promise<void> {
    // Rarer as they grow, so that a decision's share of their cost stays the same.
    const due = Math.max(COMMITS_PER_SNAPSHOT, this.#snapshotBytes / SNAPSHOT_BYTES_PER_COMMIT);
    if (this.#sinceSnapshot < due) return;
    this.#sinceSnapshot = 0;
    const { position, state } = this;
    const snapshot = { rules: this.rules.version, position, state, handled: [...this.handled] };
    this.#snapshotBytes = await saveSnapshot(this.log, this.aggregate, snapshot);
  }

  #remember({ key, position, time }: Commit): void {
    const at = Date.parse(time);
    this.handled.set(key, { position, at });
    for (const [oldKey, old] of this.handled) {
      if (at - old.at < WEEK_MS) break;
      this.handled.delete(oldKey);
    }
  }
}

/** The aggregates used most recently. Any of them may be behind LOG. */
export class Aggregates {
  readonly #cache = new LRUCache<string, Promise<Folded>>({ max: CACHED_AGGREGATES });

  constructor(
    private readonly log: EventLog,
    private readonly rules: Rules,
  ) {}

  async get(aggregate: string): Promise<Folded> {
    const folded = await this.#cached(aggregate);
    if (!folded.discarded) return folded;
    this.#cache.delete(aggregate);
    return this.#cached(aggregate);
  }

  #cached(aggregate: string): Promise<Folded> {
    let folded = this.#cache.get(aggregate);
    if (!folded) {
      folded = new Folded(this.log, this.rules, aggregate).load();
      folded.catch(() => this.#cache.delete(aggregate));
      this.#cache.set(aggregate, folded);
    }
    return folded;
  }
}
