import type { Event, EventView, MessageView, ProjectView } from '@bloom/contracts';
import { ApiError, type Client } from '../client/index.ts';
import { showingSteps } from '../progress/steps.ts';
import { until } from './until.ts';

/** A project's conversation, read from its events, since they alone say which messages were heard. */
export class Conversation {
  #lastEventId: string | undefined;
  #unread: MessageView[] = [];
  /** The positions of the owner's messages that the Product Owner has yet to take up. */
  #unheard: number[] = [];
  /** The positions of all that were ever left for it. */
  readonly #passedOn = new Set<number>();
  #heardAt = 0;
  /** The owner's last message that was taken up, and the last that has had its reply. */
  #heard = 0;
  #repliedTo = 0;
  #answeredAt = 0;

  constructor(
    readonly client: Client,
    readonly id: string,
  ) {}

  /** What was said since the last reading. */
  async read(): Promise<MessageView[]> {
    await this.#catchUp();
    return this.#unread.splice(0);
  }

  /** Whether the commit at `position` left a message for the Product Owner to read. */
  async wasPassedOn(position: number): Promise<boolean> {
    await this.#catchUp();
    return this.#passedOn.has(position);
  }

  /** Waits until the Product Owner is not in the middle of a draft. */
  settle(): Promise<ProjectView> {
    return showingSteps(this.client, this.id, () =>
      this.#until(
        ({ status, needsPerson, composing }) =>
          !composing && (status !== 'planning' || needsPerson),
      ),
    );
  }

  /**
   * Resolves once the reply can be read, with any proposal or decision that the message sets off,
   * or it is plain that none is on its way. Null if the message confirmed the project's deletion.
   */
  say(text: string): Promise<ProjectView | null> {
    const { client, id } = this;
    return showingSteps(client, id, async () => {
      const { position } = await client.call('say', { id, body: { text } });
      return this.outcomeOf(position);
    });
  }

  /** As `say`, for a message that was sent already, in the commit at `position`. */
  async outcomeOf(position: number): Promise<ProjectView | null> {
    try {
      return await this.#replyTo(position);
    } catch (error) {
      if (error instanceof ApiError && error.status === 404) return null;
      throw error;
    }
  }

  #replyTo(position: number): Promise<ProjectView> {
    return this.#until(({ status, needsPerson, composing, node, taskCounts }) => {
      const stopped = needsPerson || status === 'paused' || status === 'archived';
      if (composing) return false;
      if (this.#repliedTo >= position) return true;
      const drafting = node !== null && Object.values(taskCounts).every((count) => count === 0);
      // Approving a plan starts the work, and needs no reply. Any other message gets one, but
      // during planning that is the next draft, which a pause or a spent budget holds up.
      if (this.#answeredAt >= position && status !== 'planning') return true;
      return drafting && stopped;
    });
  }

  #until(holds: (project: ProjectView) => boolean): Promise<ProjectView> {
    const { client, id } = this;
    let told: string | null = null;
    return until(client, id, async () => {
      // In this order, whatever led to the state has been read when the state is judged.
      const before = await client.call('getProject', { id });
      await this.#catchUp();
      if (holds(before)) return client.call('getProject', { id });
      if (before.waitingFor && before.waitingFor !== told) client.notify(before.waitingFor);
      told = before.waitingFor;
      return undefined;
    });
  }

  async #catchUp(): Promise<void> {
    const query = { follow: 'false' } as const;
    const request = { id: this.id, query, lastEventId: this.#lastEventId };
    for await (const event of this.client.stream('streamEvents', request)) {
      this.#lastEventId = event.id;
      this.client.include(event.position);
      this.#note(event as EventView & Event);
    }
  }

  #note(event: EventView & Event): void {
    const { id, position, time } = event;
    if (event.type === 'MessagesHeard') {
      this.#heard = Math.max(this.#heard, ...this.#unheard.splice(0, event.data.count));
      this.#heardAt = position;
    }
    if (event.type !== 'MessagePosted') return;
    const { author, by = null, text, question = null, unheard, notice } = event.data;
    this.#unread.push({ id, project: this.id, author, by, text, question, time });
    if (unheard) this.#passedOn.add(position);
    if (unheard) this.#unheard.push(position);
    else if (author === 'owner') this.#heard = this.#answeredAt = position;
    // Bloom's own notices are no reply, unless it spoke in the Product Owner's place.
    else if (author === 'product-owner' || (position === this.#heardAt && !notice))
      this.#repliedTo = this.#heard;
  }
}
