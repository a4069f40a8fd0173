import { aggregates, type ChatAddress } from '@bloom/contracts';
import { type ChatState, type ProjectState, rules } from '@bloom/domain';
import { Aggregates, type EventLog } from '@bloom/event-log';

/** Chats and projects as the log has them now. */
export class States {
  readonly #aggregates: Aggregates;

  constructor(private readonly log: EventLog) {
    this.#aggregates = new Aggregates(log, rules);
  }

  chat = (address: ChatAddress) => this.read<ChatState>(aggregates.chat(address));

  project = (id: string) => this.read<ProjectState>(aggregates.project(id));

  /** The aggregate of every chat. */
  async chats(): Promise<string[]> {
    const { state } = await this.log.manager.streams.info('LOG', { subjects_filter: 'log.chat.*' });
    return Object.keys(state.subjects ?? {}).map((subject) => subject.slice('log.'.length));
  }

  async read<State>(aggregate: string): Promise<State> {
    const folded = await this.#aggregates.get(aggregate);
    await folded.catchUp();
    return folded.state as State;
  }
}

/** How the key of every command from a chat begins, by which the log shows where a thing was said. */
export const keyPrefix = (address: ChatAddress) => `${aggregates.chat(address)}:`;
