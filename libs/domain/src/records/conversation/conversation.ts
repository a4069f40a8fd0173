import type { Author, Event, NoticeLevel, Remark } from '@bloom/contracts';
import type { Recorder } from '../../kernel/recorder.ts';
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
  };
}

export function evolveConversation(state: WithConversation, { type, data }: Event): void {
  const { conversation } = state;
  if (type === 'MessagePosted') {
    const { author, text, question, by = state.owner, about, byTool } = data;
    if (author !== 'bloom') {
      conversation.recent = [...conversation.recent, { author, text }].slice(-REMARKS_KEPT);
      conversation.askedBack = author === 'product-owner' && !question && endsInQuestion(text);
    }
    if (question && author !== 'owner') conversation.justAsked.push(question);
    else if (author !== 'bloom') conversation.justAsked = [];
    if (!data.unheard) return;
    const open = state.questions.open.map((each) => each.question);
    conversation.unheard.push({ text, by, about, byTool, open });
  } else if (type === 'MessagesHeard') {
    conversation.unheard.splice(0, data.count);
  } else if (type === 'JobRequested' && data.type === 'Converse') {
    conversation.hearing = countAlike(conversation.unheard);
  } else if (type === 'QuestionWithdrawn') {
    conversation.justAsked = conversation.justAsked.filter((id) => id !== data.question);
  } else if (type === 'WishNoted') {
    conversation.wishes.push(data.text);
  } else if (type === 'WishesTakenUp') {
    const taken = conversation.wishes.splice(0);
    conversation.takenUp = [...conversation.takenUp, ...taken].slice(-REMARKS_KEPT);
  } else if (type === 'NodeEntered' && !data.run) {
    conversation.takenUp = [];
  }
}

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
): void {
  recorder.emit('NoticeRaised', { level, text, posted: true });
  recorder.emit('MessagePosted', { author: 'bloom', text, notice: true });
}

export const tell = (recorder: Recorder<WithConversation>, author: Author, text: string) =>
  recorder.emit('MessagePosted', { author, text });

export function takeWishes(recorder: Recorder<WithConversation>): string {
  const { wishes } = recorder.state.conversation;
  if (wishes.length > 0) recorder.emit('WishesTakenUp', {});
  return wishes.join('\n\n');
}
