import type { Event, Remark } from '@bloom/contracts';
import { endsInQuestion } from '../questions/plain-answers.ts';
import type { WithQuestions } from '../questions/state.ts';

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
    conversation.wishes = [];
  }
}

/** Messages are read together only if they came from one person in one way. */
function countAlike([first, ...rest]: Unheard[]): number {
  const differs = ({ by, about, byTool }: Unheard) =>
    by !== first?.by || about !== first.about || byTool !== first.byTool;
  const at = rest.findIndex(differs);
  return 1 + (at < 0 ? rest.length : at);
}
