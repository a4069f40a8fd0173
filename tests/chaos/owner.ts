import { Client } from '../../services/cli/src/client/client.ts';
import { ApiError } from '../../services/cli/src/client/http.ts';
import { until } from './until.ts';

/** Writes through every fault, to see that what is acknowledged takes effect once, and what is refused never. */
export class Owner {
  readonly client: Client;
  readonly acknowledged: string[] = [];
  readonly refused: string[] = [];
  readonly #writes: Promise<unknown>[] = [];
  project = '';

  constructor(
    endpoint,
    private readonly tasks: { id: string }[],
    private readonly patience: { signal: AbortSignal; patienceMs: number },
  ) {
    this.client = new Client(() => endpoint, true);
    this.client.notify = () => {};
  }

  /** Resolves to whether it was acknowledged. The caller need not wait. */
  addNote(): Promise<boolean> {
    const sent = this.#writes.length;
    // On each task in turn, since one task takes only so many.
    const write = this.#send(this.tasks[sent % this.tasks.length].id, `Note ${sent + 1}`);
    write.catch(() => undefined);
    this.#writes.push(write);
    return write;
  }

  /** Resolves once Bloom takes a write, and its read models show it. */
  async untilServed(): Promise<void> {
    await until(() => this.addNote(), this.patience.signal, 200);
    await this.client.call('getProject', { id: this.project, ...this.patience });
  }

  untilAnswered = () => Promise.all(this.#writes);

  async #send(task: string, text: string): Promise<boolean> {
    const note = { id: this.project, task, body: { text }, ...this.patience };
    try {
      await this.client.call('addNote', note);
      this.acknowledged.push(text);
      return true;
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 507)) throw error;
      if (!/may (yet take|have taken) effect/.test(error.message)) this.refused.push(text);
      return false;
    }
  }
}
