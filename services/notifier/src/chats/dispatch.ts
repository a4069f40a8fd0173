import { nameOfAccount } from '@bloom/access';
import {
  accountOfSender,
  asTyped,
  type Channels,
  cut,
  extrasFor,
  keyPrefix,
  linksTo,
  literal,
  type OpenChannel,
  Outbox,
  States,
  withBareLink,
} from '@bloom/chat';
import { type ChatAddress, type Commit, splitAggregate } from '@bloom/contracts';
import {
  abridge,
  type ChatState,
  code,
  hasJoined,
  isHeard,
  type News,
  newsOf,
  oneLine,
  type ProjectState,
  roleOf,
} from '@bloom/domain';
import { followLog, logEnd, originOf, persist, type ServiceContext } from '@bloom/event-log';
import { within } from '@bloom/telemetry';
import { z } from 'zod';

const NAME_LENGTH = 40;
const ANSWER_LENGTH = 60;
const SAID_LENGTH = 1500;
/** Commits with no news are only read again after a restart, so the cursor may trail them. */
const QUIET_COMMITS = 500;

const Cursor = z.object({ position: z.int(), created: z.string() });

interface Listener {
  address: ChatAddress;
  channel: OpenChannel;
}

/** Follows the log, and posts each project's news to the outbox of every chat that is to hear it. */
export class Dispatcher {
  readonly #states: States;
  readonly #outbox: Outbox;
  readonly #chats = new Map<string, ChatState>();

  constructor(
    private readonly context: ServiceContext,
    private readonly channels: Channels,
  ) {
    this.#states = new States(context.log);
    this.#outbox = new Outbox(context.log);
  }

  /** On the first start, begins at the end of the log, so that old events are not announced. */
  async cursor(): Promise<z.infer<typeof Cursor>> {
    const end = await logEnd(this.context.log);
    const entry = await (await this.#cursors()).get('log');
    const saved = entry?.operation === 'PUT' ? Cursor.parse(entry.json()) : undefined;
    if (saved?.created === end.created) return saved;
    await (await this.#cursors()).put('log', JSON.stringify(end));
    return end;
  }

  async run(signal: AbortSignal): Promise<void> {
    const { log, logger } = this.context;
    const trying = { logger, signal, doing: 'tell chats the news' };
    let { position: saved } = await this.cursor();
    const { created } = await logEnd(log);
    for (const aggregate of await this.#states.chats()) await this.#learn(aggregate);

    for await (const commit of followLog(log, { after: saved, signal })) {
      const { position } = commit;
      await persist(trying, async () => {
        const told = await within(originOf(commit), () => this.#take(commit, signal));
        if (!told && position - saved < QUIET_COMMITS) return;
        await (await this.#cursors()).put('log', JSON.stringify({ position, created }));
        saved = position;
      });
    }
  }

  #cursors = () => this.context.log.bucket('chat-cursor');

  async #learn(aggregate: string): Promise<ChatState> {
    const chat = await this.#states.read<ChatState>(aggregate);
    this.#chats.set(aggregate, chat);
    return chat;
  }

  /** False if the commit holds no news for any chat. */
  async #take(commit: Commit, signal: AbortSignal): Promise<boolean> {
    const { kind } = splitAggregate(commit.aggregate);
    if (kind === 'project') return this.#tell(commit, [...this.#chats.values()]);
    if (kind !== 'chat') return false;
    const chat = await this.#learn(commit.aggregate);
    for (const { type, data } of commit.events) {
      if (type !== 'ChatJoined' || data.since === undefined) continue;
      // A project that was started in a group may have spoken before the group had joined it.
      const missed = { after: data.since - 1, until: commit.position, signal };
      for await (const earlier of followLog(this.context.log, missed)) {
        if (splitAggregate(earlier.aggregate).id === data.project)
          await this.#tell(earlier, [chat]);
      }
      signal.throwIfAborted();
    }
    return true;
  }

  async #tell(commit: Commit, chats: ChatState[]): Promise<boolean> {
    const { id } = splitAggregate(commit.aggregate);
    if (commit.events.some(({ type }) => type === 'ProjectDeleted')) {
      const text = `The project ${code(id)} was deleted.`;
      for (const chat of chats.filter((chat) => chat.active === id || hasJoined(chat, id))) {
        if (chat.address) await this.#outbox.post(chat.address, `${commit.position}`, { text });
      }
      return true;
    }
    const news = newsOf(commit);
    if (news.length === 0) return false;
    if (chats.length === 0) return true;
    // As it is now, so that someone who has left the project hears nothing more.
    const project = await this.#states.project(id);
    if (project.createdAt === null) return true;

    for (const chat of chats) {
      const { address, user } = chat;
      const channel = address && this.channels.get(address.channel);
      if (!channel) continue;
      if (user === null) {
        if (!hasJoined(chat, id)) continue;
      } else {
        const account = await accountOfSender(this.context, channel, user);
        if (account === null || !roleOf(project, account)) continue;
      }
      const saidHere = commit.key.startsWith(keyPrefix(address));
      for (const item of news) {
        if (!isHeard(item, chat.hears) || (item.kind === 'said' && saidHere)) continue;
        await this.#post({ address, channel }, project, item);
      }
    }
    return true;
  }

  async #post({ address, channel }: Listener, state: ProjectState, news: News): Promise<void> {
    const [outbox, { env }] = [this.#outbox, this.context];
    const project = { id: state.id, name: state.name };
    switch (news.kind) {
      case 'reply':
        return outbox.post(address, news.id, { project, text: news.text });
      case 'text': {
        const { text, progress, topic, pictures } = news;
        const words = progress
          ? { text: withBareLink(text, state, topic) }
          : { text, ending: linksTo(env, state, topic) };
        return outbox.post(address, news.id, { ...words, project, progress, pictures });
      }
      case 'said': {
        const who = literal(await this.#nameOf(news.by));
        const isLong = news.text.length > SAID_LENGTH;
        const text = `_${who} wrote${isLong ? ', in part' : ''}:_\n${asTyped(abridge(news.text, SAID_LENGTH))}`;
        return outbox.post(address, news.id, { project, text });
      }
      case 'question': {
        const extras = extrasFor(env, state, news.asked);
        return outbox.ask(address, news.id, project, news.asked, channel, extras);
      }
      case 'closed': {
        const { answer } = news;
        const outcome = answer
          ? `${await this.#nameOf(answer.by)} answered: ${cut(oneLine(answer.text), ANSWER_LENGTH)}`
          : 'No longer needs an answer.';
        return outbox.close(address, news.id, news.question, outcome);
      }
    }
  }

  async #nameOf(account: string): Promise<string> {
    return cut(oneLine(await nameOfAccount(this.context.log, account)), NAME_LENGTH);
  }
}
