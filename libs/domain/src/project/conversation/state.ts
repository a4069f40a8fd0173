import type { Event, Remark } from '@bloom/contracts';

const REMARKS_KEPT = 40;

export interface Conversation {
  /** What the owner and the Product Owner said lately. The whole of it is in the log. */
  recent: Remark[];
  /** The owner's messages that no draft or reply has taken up. */
  unheard: string[];
  /** How many of those the reply being written covers. */
  hearing: number;
  /** The question that Bloom last asked, until the owner or the Product Owner speaks. */
  justAsked?: string;
}

export function evolveConversation(conversation: Conversation, { type, data }: Event): void {
  if (type === 'MessagePosted' && data.author !== 'bloom') {
    const remark = { author: data.author, text: data.text };
    conversation.recent = [...conversation.recent, remark].slice(-REMARKS_KEPT);
    if (data.unheard) conversation.unheard.push(data.text);
    delete conversation.justAsked;
  } else if (type === 'MessagePosted' && data.question) {
    conversation.justAsked = data.question;
  } else if (type === 'MessagesHeard') {
    conversation.unheard.splice(0, data.count);
  } else if (type === 'JobRequested' && data.type === 'Converse') {
    conversation.hearing = conversation.unheard.length;
  }
}
