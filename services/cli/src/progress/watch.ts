import { setTimeout as delay } from 'node:timers/promises';
import { hasEnded, type QuestionView, standsStill } from '@bloom/contracts';
import { WATCH_PATIENCE_MS } from '../client/client.ts';
import type { Client } from '../client/index.ts';
import { atTerminal } from '../terminal/prompts.ts';
import { askInline, howToAnswer } from './asking.ts';
import { narrator } from './conversation.ts';
import { openDisplay } from './display.ts';
import { eventFeed } from './feed.ts';
import { readSnapshot, type Snapshot } from './snapshot.ts';
import { stepFeed } from './steps.ts';

export type { Snapshot };

export interface WatchOptions {
  /** Ends the watch as `stopped`. The project goes on. */
  signal?: AbortSignal;
  /** Called with each new state, and awaited before the next is read. */
  onChange?: (snapshot: Snapshot) => unknown;
  /** Shows what was said from this position on. By default, only what is new. */
  since?: number;
  /** Ends the watch as `stopped` once it is true. */
  until?: (snapshot: Snapshot) => boolean;
}

export interface Watched extends Snapshot {
  outcome: 'done' | 'needs_person' | 'stopped';
}

/** The least time between two readings, so that a burst of events costs one. */
const BREATH_MS = 100;

/**
 * Shows a project's progress on stderr until it is done or, with nobody at a terminal to ask,
 * needs a person. Events say when to look again; a restart of Bloom is waited out.
 */
export async function watchProject(
  client: Client,
  id: string,
  options: WatchOptions = {},
): Promise<Watched> {
  const watch = new Watch(client, id, options);
  try {
    return await watch.run();
  } finally {
    await watch.close();
  }
}

class Watch {
  readonly #ended = new AbortController();
  readonly #display = openDisplay();
  readonly #narrate = narrator();
  readonly #announced = new Set<string>();
  /** Questions replied to at the prompt. One stays open if the reply turns out to be no answer. */
  readonly #replied = new Set<string>();
  readonly #shown = new Set<string>();
  readonly #notify: Client['notify'];
  readonly #feed: ReturnType<typeof eventFeed>;
  readonly #steps: ReturnType<typeof stepFeed>;
  #canAsk = atTerminal();
  #asking: { id: string; closed: AbortController; done: Promise<unknown> } | null = null;
  #failure: { error: unknown } | null = null;
  #wake = () => {};

  constructor(
    readonly client: Client,
    readonly id: string,
    readonly options: WatchOptions,
  ) {
    this.#notify = client.notify;
    client.notify = (text) => this.#display.say(text);
    const { since } = options;
    this.#feed = eventFeed(client, { id, since, signal: this.#ended.signal }, (event) => {
      const text = this.#narrate(event);
      if (text) this.#display.say(text);
      this.#wake();
    });
    const steps = { id, fromStart: since === 0, signal: this.#ended.signal };
    this.#steps = stepFeed(client, { ...steps, patienceMs: WATCH_PATIENCE_MS }, (line) =>
      this.#display.step(line),
    );
  }

  async run(): Promise<Watched> {
    const { signal, onChange } = this.options;
    signal?.addEventListener('abort', () => this.#wake(), { signal: this.#ended.signal });
    let snapshot = await readSnapshot(this.client, this.id);
    this.#display.update(snapshot);
    await this.#catchUp();
    void this.#inBackground(this.#steps.follow());
    void this.#inBackground(this.#feed.follow());

    for (;;) {
      if (this.#failure) throw this.#failure.error;
      const woken = new Promise<void>((resolve) => (this.#wake = resolve));
      const began = performance.now();
      // Taken first, since only a state that was read after a reply can say what came of it.
      const replied = [...this.#replied];
      snapshot = await this.#read(snapshot);
      for (const id of snapshot.project.composing ? [] : replied) {
        this.#replied.delete(id);
        this.#announced.delete(id);
      }
      this.#display.update(snapshot);
      await onChange?.(snapshot);
      if (signal?.aborted) return { ...snapshot, outcome: 'stopped' };

      const outcome = this.#outcomeOf(snapshot);
      // The state may be ahead of the stream, and what was said comes before what it led to.
      const isNew = ({ id }: QuestionView) => !this.#announced.has(id);
      if (outcome || (!this.#asking && snapshot.questions.some(isNew))) await this.#catchUp();
      this.#raise(snapshot.questions, outcome !== null);
      if (outcome) return { ...snapshot, outcome };
      await Promise.all([woken, delay(Math.max(BREATH_MS, performance.now() - began))]);
    }
  }

  async close(): Promise<void> {
    this.#ended.abort();
    this.#asking?.closed.abort();
    await this.#asking?.done;
    this.#display.close();
    this.client.notify = this.#notify;
  }

  async #catchUp(): Promise<void> {
    await this.#steps.catchUp();
    await this.#feed.catchUp();
  }

  /** Being stopped does not wait for a Bloom that is away: the last state read will do. */
  async #read(last: Snapshot): Promise<Snapshot> {
    const { signal } = this.options;
    try {
      return await readSnapshot(this.client, this.id, signal);
    } catch (error) {
      if (signal?.aborted) return last;
      throw error;
    }
  }

  #outcomeOf(snapshot: Snapshot): Watched['outcome'] | null {
    const { status, planFile } = snapshot.project;
    const isStill = standsStill(snapshot.project);
    if (hasEnded(status) || (status === 'idle' && !isStill)) return 'done';
    if (this.options.until?.(snapshot)) return 'stopped';
    // As after a PRD was declined: there is nothing to ask, and no file whose edit would bring work.
    const isPutAside = status === 'idle' && planFile === null && snapshot.questions.length === 0;
    return isStill && (isPutAside || !this.#canAsk) ? 'needs_person' : null;
  }

  #raise(questions: QuestionView[], ending: boolean): void {
    const asking = this.#asking;
    if (asking) {
      if (!questions.some(({ id }) => id === asking.id)) asking.closed.abort();
      return;
    }
    for (const question of questions.filter(({ id }) => !this.#announced.has(id))) {
      this.#announced.add(question.id);
      if (this.#canAsk && !ending && question.type !== 'todo') return this.#ask(question);
      this.#display.say(howToAnswer(question));
    }
  }

  /** The watch goes on meanwhile, so a question answered from elsewhere closes its prompt. */
  #ask(question: QuestionView): void {
    const closed = new AbortController();
    // When it is asked again, its document would push the Product Owner's reply out of sight.
    const shown = this.#shown.has(question.id) ? { ...question, document: null } : question;
    this.#shown.add(question.id);
    const asked = this.#display.aside(async () => {
      this.#canAsk = await askInline(this.client, shown, closed.signal);
      if (this.#canAsk) this.#replied.add(question.id);
      this.#asking = null;
    });
    this.#asking = { id: question.id, closed, done: this.#inBackground(asked) };
  }

  async #inBackground(work: Promise<unknown>): Promise<void> {
    await work.catch((error: unknown) => (this.#failure = { error }));
    this.#wake();
  }
}
