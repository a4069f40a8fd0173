import { aggregates, BlobRef, ChatAddress, type EventData, slug } from '@bloom/contracts';
import { bullets, code, paragraphs } from '@bloom/domain';
import { type EventLog, putBlob } from '@bloom/event-log';
import { z } from 'zod';
import { buttonsFor, fitOnButtons } from '../buttons.ts';
import { literal } from '../text/spans.ts';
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
type Asked = Pick<EventData<'QuestionAsked'>, 'question' | 'type' | 'text' | 'choices'> & {
  document?: string | null;
};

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

  /** `prefix` is how commands begin in that chat. */
  ask(to: ChatAddress, id: string, project: About, asked: Asked, prefix: string): Promise<void> {
    const { question, type, choices } = asked;
    const answer = code(`${prefix}answer ${question} …`);
    // Only what is to be approved is a document to keep. Clarifying questions are just read.
    const document = (type === 'approval' && asked.document) || undefined;
    const text = paragraphs(
      !document && asked.document,
      asked.text,
      !fitOnButtons(choices) && bullets(choices.map(literal)),
      type === 'open' || !fitOnButtons(choices) ? `Reply, or use ${answer}` : code(question),
    );
    const buttons = buttonsFor(project.id, asked);
    return this.post(to, id, { project, text, question, buttons, document });
  }

  close(to: ChatAddress, id: string, question: string, outcome: string): Promise<void> {
    return this.#put(id, { kind: 'closing', to, question, outcome });
  }

  #put(id: string, letter: Letter): Promise<void> {
    return this.mailbox.put(aggregates.chat(letter.to), id, letter);
  }
}
