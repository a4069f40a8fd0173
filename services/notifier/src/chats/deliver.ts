import {
  type About,
  type Closing,
  cut,
  type Item,
  type Letter,
  literal,
  type Message,
  type OpenChannel,
  withRetries,
  pause,
  type Place,
  type Receipt,
  Receipts,
  type Span,
  spansOf,
  split,
} from '@bloom/chat';
import { type ChatAddress, token } from '@bloom/contracts';
import { bullets, oneLine } from '@bloom/domain';
import { getBlob, messageOf, persist, type ServiceContext } from '@bloom/event-log';
import { drawWireframe } from '../wireframes.ts';

/** How long a line of progress waits for others, and how many share a message. */
const FOLD_MS = 2000;
const MAX_FOLDED = 30;
/** Kept free in every message, for the line that closes a question. */
const CLOSING_ROOM = 250;
const NAME_LENGTH = 80;

const titleOf = ({ name }: About): Span => ({
  text: cut(oneLine(name), NAME_LENGTH),
  style: 'bold',
});

/** Sends one chat's queued letters. A message is repeated only if Bloom crashes before noting that it was sent. */
export class Courier {
  readonly #receipts: Receipts;

  constructor(
    private readonly context: ServiceContext,
    private readonly channel: OpenChannel,
    private readonly to: ChatAddress,
    private readonly signal: AbortSignal,
  ) {
    this.#receipts = new Receipts(context.log, to);
  }

  /** Gives the number of letters that it dealt with. */
  async take({ key, value }: Item<Letter>, waiting: readonly Item<Letter>[]): Promise<number> {
    if (value.kind === 'closing') await this.#close(value);
    else if (value.progress && value.files.length === 0) return this.#fold(value, waiting);
    else await this.#deliver(key, value);
    return 1;
  }

  async #fold(first: Message, waiting: readonly Item<Letter>[]): Promise<number> {
    const isAlike = ({ value }: Item<Letter>) =>
      value.kind === 'message' &&
      value.progress === true &&
      value.files.length === 0 &&
      value.project?.id === first.project?.id;
    if (waiting.every(isAlike)) await pause(FOLD_MS, this.signal);
    const other = waiting.findIndex((item) => !isAlike(item));
    const burst = waiting.slice(0, Math.min(other < 0 ? Infinity : other, MAX_FOLDED));
    const lines = burst.flatMap(({ value }) => ('text' in value ? value.text : []));
    const text =
      lines.length > 1 ? bullets(lines.map((line) => line.replaceAll('\n', '\n  '))) : first.text;
    await this.#deliver(burst.map(({ key }) => key).join(), { ...first, text });
    return burst.length;
  }

  async #deliver(key: string, message: Message): Promise<void> {
    const { channel, context } = this;
    const { project, question, buttons } = message;
    const about = { project: project?.id, question };
    const thread = await this.#threadFor(message);

    for (const { name, blob, wireframe } of message.files) {
      // The text is still of use without its file, and may carry the buttons.
      await this.#once(`${key} ${name}`, thread, about, async (place) => {
        const stored = await this.#durably(() => getBlob(context.log, blob));
        const content = wireframe
          ? await drawWireframe(wireframe, stored.toString(), this.signal)
          : stored;
        return this.#call(() => channel.attach(place, name, content));
      }).catch((error: unknown) => {
        this.#passOver(error, `attach ${name}`);
        message.text += `\n\n_${literal(name)} could not be attached. The dashboard has it._`;
      });
    }

    const heading = project && !thread ? [titleOf(project), { text: '\n' }] : [];
    const fits = (spans: Span[]) => channel.measure(spans) <= channel.limit - CLOSING_ROOM;
    const parts = split([...heading, ...spansOf(message.text)], fits);
    for (const [n, spans] of parts.entries()) {
      const isLast = n === parts.length - 1;
      const asks = isLast && question !== undefined;
      const sent = await this.#once(`${key} ${n}`, thread, about, (place) =>
        this.#call(() => channel.send({ ...place, asks }, spans, isLast ? buttons : [])),
      );
      if (isLast && sent && project && question)
        await this.#noteAsked(project, question, sent, spans);
    }
  }

  async #threadFor({ project, thread }: Message): Promise<string | undefined> {
    if (!this.channel.threads) return;
    if (thread !== undefined || !project) return thread ?? undefined;
    const heading = [titleOf(project), { text: '\nReply in this thread to talk to the project.' }];
    const head = await this.#once(
      `thread ${project.id}`,
      undefined,
      { project: project.id },
      (place) => this.#call(() => this.channel.send(place, heading, [])),
    );
    return head ?? undefined;
  }

  /** Gives the id of the message that `send` makes, or made before a restart. */
  async #once(
    name: string,
    thread: string | undefined,
    about: Receipt<'message'>,
    send: (place: Place) => Promise<string | null>,
  ): Promise<string | null> {
    const receipts = this.#receipts;
    const nonce = token(`${this.to.id} ${name}`);
    const earlier = await this.#durably(() => receipts.get('sent', nonce));
    if (earlier !== undefined) return earlier;
    const message = await send({ chat: this.to.id, thread, nonce });
    if (message) await this.#durably(() => receipts.put('message', message, about));
    await this.#durably(() => receipts.put('sent', nonce, message));
    return message;
  }

  async #noteAsked(project: About, question: string, message: string, spans: Span[]) {
    const told = await this.#durably(() => this.#receipts.get('question', question));
    const open = [
      ...(told?.open ?? []).filter((one) => one.message !== message),
      { message, spans },
    ];
    // Only the latest: an older copy's buttons still say that they are out of date.
    const receipt = { project: project.id, open: open.slice(-10) };
    await this.#durably(() => this.#receipts.put('question', question, receipt));
  }

  async #close({ question, outcome }: Closing): Promise<void> {
    const told = await this.#durably(() => this.#receipts.get('question', question));
    if (!told) return;
    for (const { message, spans } of told.open) {
      const closed: Span[] = [...spans, { text: '\n\n' }, { text: outcome, style: 'italic' }];
      await this.#call(() => this.channel.edit(this.to.id, message, closed)).catch(
        (error: unknown) => this.#passOver(error, 'close a question'),
      );
    }
    await this.#durably(() => this.#receipts.put('question', question, { ...told, open: [] }));
  }

  #passOver(error: unknown, doing: string): void {
    this.signal.throwIfAborted();
    this.context.logger.warn({ reason: messageOf(error), ...this.to }, `Could not ${doing}`);
  }

  #call<T>(call: () => Promise<T>): Promise<T> {
    const { channel, signal } = this;
    const trying = { logger: this.context.logger, signal, doing: `send to ${channel.title}` };
    return withRetries({ ...trying, troubleOf: (error) => channel.troubleOf(error) }, call);
  }

  #durably<T>(step: () => Promise<T>): Promise<T> {
    const trying = { logger: this.context.logger, signal: this.signal, doing: 'keep a receipt' };
    return persist(trying, step);
  }
}
