import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { JobFailure, RefusalError } from '@bloom/contracts';
import { endRecordedTrees, identify, isRunning, ProcessIdentity } from '@bloom/sandbox';
import { homeLayout } from '@bloom/settings';
import { z } from 'zod';
import { choosePorts } from './ports.ts';
import { readRecord, writeRecord } from './records.ts';

const Holder = z.object({ hold: z.string(), runner: ProcessIdentity });

const holderFile = (folder: string) => join(folder, 'holder.json');
export const processesIn = (folder: string) => join(folder, 'processes');

export const VISIT_PREFIX = 'visit.';

const superseded = () =>
  new JobFailure({ kind: 'environment', message: 'A newer job took over this workspace.' });

/** What would end with a visit. `version` changes whenever a person does something new there. */
export interface Activity {
  text: string;
  version: string;
}

/** One job's hold on a workspace, a checkout, or a task's share of a project's folder. */
export class Place {
  readonly processes: string;
  /** A visit sets this if ending it would interrupt a person. */
  activity?: () => Promise<Activity | undefined>;
  /** Set once it has a network. A pane, which outlasts the settings that it opened with, calls it. */
  regrant?: (hosts: string[]) => Promise<void>;
  readonly #hold = randomUUID();
  readonly #cleanUps: (() => Promise<void>)[] = [];

  constructor(
    /** The runner's records of it. */
    readonly folder: string,
    readonly firstPort: number,
    /** Aborts with the job, and when a newer job wants the place. */
    readonly signal: AbortSignal,
    /** The HOME of its programs: the only part of the runner's records that they can reach. */
    readonly home: string,
  ) {
    this.processes = processesIn(folder);
  }

  /** Fences any holder in another process, then ends whatever earlier holders left running. */
  async take(): Promise<void> {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeRecord(holderFile(this.folder), { hold: this.#hold, runner: identify(process.pid) });
    await endRecordedTrees(this.processes);
  }

  /** Throws unless the job may still act here. */
  check(): void {
    this.signal.throwIfAborted();
    if (!this.isHeld()) throw superseded();
  }

  beforeRelease(cleanUp: () => Promise<void>): void {
    this.#cleanUps.push(cleanUp);
  }

  async release(): Promise<void> {
    for (const cleanUp of this.#cleanUps) await cleanUp();
    if (this.isHeld()) rmSync(holderFile(this.folder));
  }

  isHeld(): boolean {
    return readRecord(holderFile(this.folder), Holder)?.hold === this.#hold;
  }
}

interface Hold {
  /** Whose HOME and ports it has: its own, unless it is a visit. */
  at: string;
  place: Place;
  firstPort: number;
  supersede: AbortController;
  over: Promise<unknown>;
}

/** Lets one job at a time into each place. */
export class Places {
  readonly #holds = new Map<string, Hold>();

  constructor(readonly folder: string) {}

  /** Ends the job that holds the place and waits for it, then runs `work` there. */
  hold<T>(name: string, job: AbortSignal, work: (place: Place) => Promise<T>): Promise<T> {
    return this.#hold({ name, at: name }, job, work);
  }

  /** Runs `work` beside whichever job holds the place, with its HOME and ports. Neither ends the other. */
  visit<T>(at: string, signal: AbortSignal, work: (place: Place) => Promise<T>): Promise<T> {
    return this.#hold({ name: `${VISIT_PREFIX}${randomUUID()}`, at }, signal, work);
  }

  async activityAt(at: string): Promise<Activity[]> {
    const holds = [...this.#holds.values()].filter((hold) => hold.at === at);
    const activities = await Promise.all(holds.map(async ({ place }) => place.activity?.()));
    return activities.filter((activity) => activity !== undefined);
  }

  /** Ends the visits to one place, or to all, with their processes. Says whether there were any. */
  async endVisits(at?: string): Promise<boolean> {
    const visits = [...this.#holds]
      .filter(([name, hold]) => name !== hold.at && hold.at === (at ?? hold.at))
      .map(([, hold]) => hold);
    const reason = at === undefined ? 'Its host is stopping.' : 'The workspace is being archived.';
    for (const { supersede } of visits) supersede.abort(new RefusalError('conflict', reason));
    await Promise.all(visits.map(({ over }) => over));
    return visits.length > 0;
  }

  async #hold<T>(
    { name, at }: { name: string; at: string },
    job: AbortSignal,
    work: (place: Place) => Promise<T>,
  ): Promise<T> {
    // A job that is already cancelled has no right to end another.
    job.throwIfAborted();
    const older = this.#holds.get(name);
    older?.supersede.abort(superseded());

    const holds = [...this.#holds.values()];
    const taken = new Set(holds.map((hold) => hold.firstPort));
    const firstPort = holds.find((hold) => hold.at === at)?.firstPort ?? choosePorts(at, taken);
    const supersede = new AbortController();
    const signal = AbortSignal.any([job, supersede.signal]);
    const place = new Place(
      join(this.folder, name),
      firstPort,
      signal,
      join(this.folder, at, 'home'),
    );

    const result = (async () => {
      await older?.over;
      signal.throwIfAborted();
      await place.take();
      try {
        return await work(place);
      } catch (error) {
        throw signal.aborted ? signal.reason : error;
      } finally {
        await place.release();
        if (name !== at) await rm(place.folder, { recursive: true, force: true, maxRetries: 5 });
      }
    })();
    const hold = { at, place, firstPort, supersede, over: result.catch(() => undefined) };
    this.#holds.set(name, hold);
    return result.finally(() => this.#holds.get(name) === hold && this.#holds.delete(name));
  }

  /** The places whose holder died without releasing them. */
  abandoned(): string[] {
    return (existsSync(this.folder) ? readdirSync(this.folder) : []).filter((name) => {
      const holder = readRecord(holderFile(join(this.folder, name)), Holder);
      return holder && !isRunning(holder.runner);
    });
  }
}

export const placesIn = (home: string) => new Places(join(homeLayout(home).runner, 'places'));
