import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { connect } from '@nats-io/transport-node';

// A write that meets a full disk makes the server refuse that stream until it is restarted. At a
// limit of its own, it refuses cleanly and goes on serving reads. So a server whose disk is nearly
// full is run with a limit that it is already past.

const LOOK_MS = 500;
/** Enough to start a server on a disk that something else has filled to the last byte. */
const SPARE_BYTES = 256 * 1024;
const UNANSWERED = 4;

/** Whether the store in a folder may grow. */
export class Room {
  #open = true;

  constructor(
    private readonly folder: string,
    private readonly reserveBytes: number,
  ) {}

  get open(): boolean {
    return this.#open;
  }

  /** It opens again only at twice the reserve, so that it does not flap. */
  get hasChanged(): boolean {
    const { bavail, bsize } = statfsSync(this.folder);
    return this.#open !== bavail * bsize >= this.reserveBytes * (this.#open ? 1 : 2);
  }

  /**
   * The `max_file_store` for a server that is about to start. The server's own default is a share
   * of what was free at its start, which freeing space would not raise.
   */
  takeLimit(): string {
    if (this.hasChanged) this.#open = !this.#open;
    const spare = join(this.folder, 'spare');
    if (this.#open) writeFileSync(spare, Buffer.alloc(SPARE_BYTES));
    else rmSync(spare, { force: true });
    return this.#open ? '1000TB' : '1KB';
  }

  async untilChanged(signal: AbortSignal): Promise<void> {
    do await delay(LOOK_MS, undefined, { signal });
    while (!this.hasChanged);
  }
}

async function answers(url: string, timeout: number): Promise<boolean> {
  const { host, username: user, password: pass } = new URL(url);
  try {
    const nats = await connect({ servers: host, user, pass, timeout, reconnect: false });
    const reply = await nats.request('$JS.API.INFO', '', { timeout }).finally(() => nats.close());
    // A server that has turned JetStream off still answers, with an error.
    return !('error' in reply.json<object>());
  } catch {
    return false;
  }
}

/** Resolves when JetStream has stopped serving, whatever the cause. */
export async function untilHung(url: string, answerMs: number, signal: AbortSignal): Promise<void> {
  for (let missed = 0; missed < UNANSWERED;) {
    await delay(missed > 0 ? answerMs : 3 * answerMs, undefined, { signal });
    missed = (await answers(url, answerMs)) ? 0 : missed + 1;
  }
}
