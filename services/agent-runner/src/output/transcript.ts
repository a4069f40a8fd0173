import { setTimeout as delay } from 'node:timers/promises';
import type { Said } from '@bloom/agents';
import { splitAggregate, type TranscriptEntry } from '@bloom/contracts';
import {
  appendTranscript,
  type EventLog,
  type JobContext,
  messageOf,
  persist,
} from '@bloom/event-log';
import type { Redact } from '@bloom/sandbox';
import { Capped } from './capped.ts';

/** For one run of one job. Each entry is charged a little more than its text. */
const CHARACTERS = { start: 19_000_000, end: 1_000_000 };
const ENTRY_OVERHEAD = 100;
const JOINED_CHARACTERS = 16_000;
const MAX_EDIT_CHARACTERS = 200_000;
/** How long a job's end waits for NATS to take what is still unwritten. */
const FLUSH_MS = 10_000;

export interface Speaker {
  /** Without one, or outside a project, there is no transcript to write to. */
  task: string | undefined;
  source: string;
  attempt?: number;
}

/** Writes to a task's or a session's transcript in order, redacted and bounded, without holding up the speaker. */
export class Transcript {
  readonly #queue: TranscriptEntry[] = [];
  #writing: Promise<void> | undefined;
  readonly #capped = new Capped<Said>(CHARACTERS);

  constructor(
    private readonly log: EventLog,
    private readonly job: Pick<JobContext, 'aggregate' | 'logger'>,
    private readonly speaker: Speaker,
    private readonly redact: Redact,
  ) {}

  say(said: Said): void {
    const edited = said.edits ? JSON.stringify(said.edits).length : 0;
    // An entry must fit one message, and its text still names the files.
    if (edited > MAX_EDIT_CHARACTERS) return this.say({ ...said, edits: undefined });
    if (this.#capped.admit(said, said.text.length + edited + ENTRY_OVERHEAD)) this.#add(said);
  }

  /** Bloom's own word on what happened. There is always room for it. */
  notice(text: string): void {
    this.#add({ kind: 'notice', text });
  }

  /** Resolves when all that was said so far is stored. */
  async stored(): Promise<void> {
    await this.#writing;
  }

  /** Resolves when all is written, or after a wait. The rest then follows when NATS takes it. */
  async close(): Promise<void> {
    const end = this.#capped.takeEnd();
    if (end.length > 0 && this.#capped.leftOut > 0) {
      this.notice(
        'This run printed too much to keep. Its middle is left out, and its end follows.',
      );
    }
    for (const said of end) this.#add(said);
    await Promise.race([this.#writing, delay(FLUSH_MS, undefined, { ref: false })]);
  }

  #add({ text: raw, tool, edits, ...said }: Said): void {
    const { task, source, attempt } = this.speaker;
    const { kind: aggregate, id: project } = splitAggregate(this.job.aggregate);
    if (task === undefined || aggregate !== 'project') return;

    const { kind } = said;
    const text = this.redact(raw);
    const last = this.#queue.at(-1);
    // Output that comes faster than it is stored travels together.
    if (
      kind === 'output' &&
      last?.kind === kind &&
      last.text.length + text.length < JOINED_CHARACTERS
    ) {
      last.text += `\n${text}`;
    } else {
      const time = new Date().toISOString();
      this.#queue.push({
        time,
        source,
        attempt,
        ...said,
        tool: tool && this.redact(tool),
        edits: edits?.map(({ path, before, after }) => ({
          path: this.redact(path),
          before: this.redact(before),
          after: this.redact(after),
        })),
        text,
      });
    }
    this.#writing ??= this.#write({ project, task });
  }

  async #write(name: { project: string; task: string }): Promise<void> {
    const { logger } = this.job;
    const trying = { logger, doing: 'write a transcript' };
    try {
      for (let entry; (entry = this.#queue.shift());) {
        const next = entry;
        await persist(trying, () => appendTranscript(this.log, name, next));
      }
    } catch (error) {
      const lost = this.#queue.splice(0).length + 1;
      logger.warn({ reason: messageOf(error), lost }, 'Part of a transcript was not stored');
    }
    this.#writing = undefined;
  }
}
