import { aggregates, BlobRef, ChatAddress, type Picture, slug, type Study } from '@bloom/contracts';
import { abridge, paragraphs } from '@bloom/domain';
import { type EventLog, putBlob } from '@bloom/event-log';
import { z } from 'zod';
import { buttonsFor } from '../buttons.ts';
import { type Asked, type Manners, wordsFor } from '../questions.ts';
import { summaryOf } from '../text/summary.ts';
import { Mailbox } from './mailbox.ts';

/** Longer text goes as a file, after its opening. */
const MAX_TEXT = 12_000;
const OPENING = 1500;
/** A document up to this long is shown whole. Its summary would be nearly as long. */
const MAX_SHOWN = 3000;
const MAX_PICTURES = 4;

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
  /** One with `wireframe` holds SVG, which is sent as a PNG under that title. */
  files: z
    .array(z.object({ name: z.string(), blob: BlobRef, wireframe: z.string().optional() }))
    .default([]),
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

interface Draft extends Omit<z.input<typeof Message>, 'kind' | 'to' | 'files'> {
  /** Markdown to go before the text. */
  document?: string;
  /** Markdown to go after the text, even where that is too long to show. */
  ending?: string;
  studies?: Study[];
  pictures?: Picture[];
}

/** What is on its way to chats. Anyone may post; the notifier delivers. An id is posted once. */
export class Outbox {
  readonly mailbox: Mailbox<Letter>;

  constructor(private readonly log: EventLog) {
    this.mailbox = new Mailbox(log, 'chat-outbox', Letter);
  }

  async post(to: ChatAddress, id: string, draft: Draft): Promise<void> {
    const { project, document = '', ending, studies = [], pictures = [] } = draft;
    const owner = project ? aggregates.project(project.id) : aggregates.chat(to);
    const files: Message['files'] = pictures
      .slice(0, MAX_PICTURES)
      .map(({ title, image }, n) => ({ name: `${n + 1}-${slug(title)}.png`, blob: image }));
    const attach = async (name: string, content: string, wireframe?: string) =>
      files.push({ name, blob: await putBlob(this.log, owner, content), wireframe });

    for (const { id, name, wireframe } of studies)
      await attach(`${slug(`study ${id} ${name}`)}.png`, wireframe, `${id}: ${name}`);
    const isLong = document.length > MAX_SHOWN;
    if (isLong) await attach(`${slug(document.slice(0, 200).split('\n')[0] ?? '')}.md`, document);
    let text = paragraphs(isLong ? summaryOf(document) : document, draft.text);
    if (text.length > MAX_TEXT) {
      await attach('message.md', text);
      text = paragraphs('_This is long, so the whole of it is attached._', abridge(text, OPENING));
    }
    text = paragraphs(text, ending);
    await this.#put(id, Message.parse({ ...draft, kind: 'message', to, text, files }));
  }

  ask(
    to: ChatAddress,
    id: string,
    project: About,
    asked: Asked,
    manners: Manners,
    { links, studies }: { links?: string; studies?: Study[] } = {},
  ): Promise<void> {
    const buttons = buttonsFor(project.id, asked);
    const { question } = asked;
    const words = wordsFor(asked, manners, links);
    return this.post(to, id, { ...words, studies, project, question, buttons });
  }

  close(to: ChatAddress, id: string, question: string, outcome: string): Promise<void> {
    return this.#put(id, { kind: 'closing', to, question, outcome });
  }

  #put(id: string, letter: Letter): Promise<void> {
    return this.mailbox.put(aggregates.chat(letter.to), id, letter);
  }
}
