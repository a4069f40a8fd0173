import {
  type Commit,
  type Event,
  type EventData,
  eventId,
  Hearing,
  type NoticeLevel,
} from '@bloom/contracts';

type Told =
  | { kind: 'text'; text: string; progress: boolean }
  /** What a person said to the project, for the chats where they did not say it. */
  | { kind: 'said'; text: string; by: string }
  | { kind: 'question'; asked: EventData<'QuestionAsked'> }
  /** `answer` is null for a question that was withdrawn. */
  | { kind: 'closed'; question: string; answer: { text: string; by: string } | null };

/** Something that a project tells its chats. `heardAt` is the least hearing that includes it. */
export type News = Told & { id: string; heardAt: Hearing };

const HEARD_AT: Record<NoticeLevel, Hearing> = {
  progress: 'everything',
  milestone: 'milestones',
  warning: 'milestones',
};

export const isHeard = ({ heardAt }: News, hears: Hearing) =>
  Hearing.options.indexOf(heardAt) <= Hearing.options.indexOf(hears);

function tell({ type, data }: Event, commit: Commit): (Told & { heardAt: Hearing }) | undefined {
  switch (type) {
    case 'QuestionAsked':
      return { kind: 'question', asked: data, heardAt: 'questions' };
    case 'QuestionAnswered':
    case 'QuestionWithdrawn': {
      const answer = type === 'QuestionAnswered' ? { text: data.answer, by: data.by } : null;
      return { kind: 'closed', question: data.question, answer, heardAt: 'questions' };
    }
    case 'NoticeRaised': {
      const { text, level } = data;
      return { kind: 'text', text, progress: level === 'progress', heardAt: HEARD_AT[level] };
    }
    case 'MessagePosted': {
      const { text, author, by = '' } = data;
      // The conversation repeats questions, answers and notices, which are told above.
      if (data.question !== undefined || data.notice) return;
      if (author === 'owner') return { kind: 'said', text, by, heardAt: 'milestones' };
      const isReply = commit.events.some((other) => other.type === 'MessagesHeard');
      return { kind: 'text', text, progress: false, heardAt: isReply ? 'questions' : 'milestones' };
    }
    default:
      return;
  }
}

export const newsOf = (commit: Commit): News[] =>
  commit.events.flatMap((event, index) => {
    const told = tell(event, commit);
    return told ? [{ ...told, id: eventId(commit, index) }] : [];
  });
