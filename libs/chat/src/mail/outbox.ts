import { aggregates, BlobRef, ChatAddress, slug } from '@bloom/contracts';
import { paragraphs } from '@bloom/domain';
import { type EventLog, putBlob } from '@bloom/event-log';
import { z } from 'zod';
import { buttonsFor } from '../buttons.ts';
import { type Asked, type Manners, wordsFor } from '../questions.ts';
import { cut } from '../text/split.ts';
import { summaryOf } from '../text/summary.ts';
import { Mailbox } from './mailbox.ts';

/** Longer text goes as a file, after its opening. */
const MAX_TEXT = 12_000;
const OPENING = 1500;

const About = z.object({ id: z.string(), name: z.string() });
export type About = z.infer<typeof About>;

const Message = z.object({
  kind: z.literal('message'),
  to: ChatAddress,
  project: About.optional(),
  /** Where there are threads, this one and not the project's. Null is outside any. */
  thread: z.string().nullish(),
  /** Markdown. */
  text: z.string(),
  progress: z.boolean().optional(),
  question: z.string().optional(),
  buttons: z.array(z.object({ label: z.string(), value: z.string() })).default([]),
  files: z.array(z.object({ name: z.string(), blob: BlobRef })).default([]),
});
export type Message = z.infer<typeof Message>;

const Closing = z.object({
  kind: z.literal('closing'),
  to: ChatAddress,
  question: z.string(),
  outcome: z.string(),
});
export type Closing = z.infer<typeof Closing>;

const Letter = z.discriminatedUnion('kind', [Message, Closing]);
export type Letter = z.infer<typeof Letter>;

type Draft = Omit<z.input<typeof Message>, 'kind' | 'to' | 'files'> & { document?: string };

/** What is on its way to chats. Anyone may post; the notifier delivers. An id is posted once. */
export class Outbox {
  readonly mailbox: Mailbox<Letter>;

  constructor(private readonly log: EventLog) {
    this.mailbox = new Mailbox(log, 'chat-outbox', Letter);
  }

  async post(to: ChatAddress, id: string, { document, ...draft }: Draft): Promise<void> {
    const { project } = draft;
    const owner = project ? aggregates.project(project.id) : aggregates.chat(to);
    const files: Message['files'] = [];
    const attach = async (title: string, content: string) =>
      files.push({ name: `${slug(title)}.md`, blob: await putBlob(this.log, owner, content) });

    let text = paragraphs(document && summaryOf(document), draft.text);
    if (document) await attach(document.slice(0, 200).split('\n')[0] ?? '', document);
    if (text.length > MAX_TEXT) {
      await attach('message', text);
      text = paragraphs('_This is long, so the whole of it is attached._', cut(text, OPENING));
    }
    await this.#put(id, Message.parse({ ...draft, kind: 'message', to, text, files }));
  }

  ask(to: ChatAddress, id: string, project: About, asked: Asked, manners: Manners): Promise<void> {
    const buttons = buttonsFor(project.id, asked);
    const { question } = asked;
    return this.post(to, id, { ...wordsFor(asked, manners), project, question, buttons });
  }

  close(to: ChatAddress, id: string, question: string, outcome: string): Promise<void> {
    return this.#put(id, { kind: 'closing', to, question, outcome });
  }

  #put(id: string, letter: Letter): Promise<void> {
    return this.mailbox.put(aggregates.chat(letter.to), id, letter);
  }
}
