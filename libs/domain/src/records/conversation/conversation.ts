import type { Author, ModelLack, NoticeLevel, Remark, Topic } from '@bloom/contracts';
import { evolveBy, type Recorder } from '../../kernel/recorder.ts';
import { endsInQuestion } from '../questions/plain-answers.ts';
import type { WithQuestions } from '../questions/questions.ts';

const REMARKS_KEPT = 40;

/** A person's message that the Product Owner has yet to read. */
export interface Unheard {
  text: string;
  by: string;
  about?: string;
  byTool?: boolean;
  /** The questions that were open when it was written. It can answer no other. */
  open: string[];
}

export interface WithConversation extends WithQuestions {
  conversation: {
    /** What the owner and the Product Owner said lately. The whole of it is in the log. */
    recent: Remark[];
    unheard: Unheard[];
    /** How many of those the reply being written covers. */
    hearing: number;
    /** The changes that were asked for, until a draft or a proposal takes them up. */
    wishes: string[];
    /** Those that the lifecycle's current node has taken up. */
    takenUp: string[];
    /** The questions asked since the owner or the Product Owner last said anything else. */
    justAsked: string[];
    /** The Product Owner's last message asks something, so a bare "yes" may be meant for that. */
    askedBack?: boolean;
    /** What the owner has been told that a model does not take. */
    lacks?: ModelLack[];
  };
}

export const evolveConversation = evolveBy<WithConversation['conversation'], WithQuestions>({
  MessagePosted({ author, text, question, by, about, byTool, unheard }, conversation, { before }) {
    if (author !== 'bloom') {
      // A job that needs a draft is given it apart, as it is then.
      const asked = before.questions.open.find((open) => open.question === question);
      const isOfDraft = author === 'product-owner' && asked?.document;
      const remark = { author, text: isOfDraft ? `[A draft, left out here.] ${asked.text}` : text };
      conversation.recent = [...conversation.recent, remark].slice(-REMARKS_KEPT);
      conversation.askedBack = author === 'product-owner' && !question && endsInQuestion(text);
    }
    if (question && author !== 'owner') conversation.justAsked.push(question);
    else if (author !== 'bloom') conversation.justAsked = [];
    const open = before.questions.open.map((each) => each.question);
    if (unheard) conversation.unheard.push({ text, by: by ?? before.owner, about, byTool, open });
  },
  MessagesHeard: ({ count }, { unheard }) => ({ unheard: unheard.slice(count) }),
  JobRequested: ({ type }, { unheard }) => type === 'Converse' && { hearing: countAlike(unheard) },
  QuestionWithdrawn: ({ question }, { justAsked }) => ({
    justAsked: justAsked.filter((id) => id !== question),
  }),
  WishNoted: ({ text }, { wishes }) => ({ wishes: [...wishes, text] }),
  WishesTakenUp: (_, { wishes, takenUp }) => ({
    wishes: [],
    takenUp: [...takenUp, ...wishes].slice(-REMARKS_KEPT),
  }),
  ModelLackNoted: (lack, { lacks = [] }) => ({ lacks: [...lacks, lack] }),
  NodeEntered: ({ run }) => !run && { takenUp: [] },
});

/** Messages are read together only if they came from one person in one way. */
function countAlike([first, ...rest]: Unheard[]): number {
  const differs = ({ by, about, byTool }: Unheard) =>
    by !== first?.by || about !== first.about || byTool !== first.byTool;
  const at = rest.findIndex(differs);
  return 1 + (at < 0 ? rest.length : at);
}

/** Chats hear a notice by its level. The conversation holds every one. */
export function notify(
  recorder: Recorder<WithConversation>,
  level: NoticeLevel,
  text: string,
  topic?: Topic,
): void {
  recorder.emit('NoticeRaised', { level, text, posted: true, ...(topic && { topic }) });
  recorder.emit('MessagePosted', { author: 'bloom', text, notice: true });
}

const WITHOUT = {
  tools:
    'so it cannot read the code. It plans from a survey of the repo and reviews from the diff alone, and will miss more. Choose a model that takes tools to mend that.',
  images: 'so it works without the mock-ups. Describe them in words, or choose another model.',
};

/** Once for each model, however many jobs meet it. */
export function tellOfLack(recorder: Recorder<WithConversation>, lack: ModelLack): void {
  const { provider, model, lacks } = lack;
  const isSame = (told: ModelLack) =>
    told.provider === provider && told.model === model && told.lacks === lacks;
  if (recorder.state.conversation.lacks?.some(isSame)) return;
  recorder.emit('ModelLackNoted', lack);
  notify(
    recorder,
    'warning',
    `The model ${model} (${provider}) takes no ${lacks}, ${WITHOUT[lacks]}`,
  );
}

export const tell = (
  recorder: Recorder<WithConversation>,
  author: Author,
  text: string,
  topic?: Topic,
) => recorder.emit('MessagePosted', { author, text, ...(topic && { topic }) });

export function takeWishes(recorder: Recorder<WithConversation>): string {
  const { wishes } = recorder.state.conversation;
  if (wishes.length > 0) recorder.emit('WishesTakenUp', {});
  return wishes.join('\n\n');
}
