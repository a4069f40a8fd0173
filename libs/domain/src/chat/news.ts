import {
  type Commit,
  type Event,
  type EventData,
  eventId,
  Hearing,
  type NoticeLevel,
  type Picture,
  type Topic,
} from '@bloom/contracts';

type Told =
  | { kind: 'reply'; text: string }
  | { kind: 'text'; text: string; progress: boolean; topic?: Topic; pictures?: Picture[] }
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

function tell(
  { type, data }: Event,
  before: Event | undefined,
  commit: Commit,
): (Told & { heardAt: Hearing }) | undefined {
  switch (type) {
    case 'QuestionAsked':
      return { kind: 'question', asked: data, heardAt: 'questions' };
    case 'QuestionAnswered':
    case 'QuestionWithdrawn': {
      const answer = type === 'QuestionAnswered' ? { text: data.answer, by: data.by } : null;
      return { kind: 'closed', question: data.question, answer, heardAt: 'questions' };
    }
    case 'NoticeRaised': {
      const { text, level, topic } = data;
      const pictures = before?.type === 'SurfaceReported' ? before.data.result.pictures : [];
      const progress = level === 'progress';
      return { kind: 'text', text, progress, topic, pictures, heardAt: HEARD_AT[level] };
    }
    case 'MessagePosted': {
      const { text, author, topic, by = '' } = data;
      // The conversation repeats questions, answers and notices, which are told above.
      if (data.question !== undefined || data.notice) return;
      if (author === 'owner') return { kind: 'said', text, by, heardAt: 'milestones' };
      const isReply = commit.events.some((other) => other.type === 'MessagesHeard');
      if (isReply && !topic) return { kind: 'reply', text, heardAt: 'questions' };
      return { kind: 'text', text, progress: false, topic, heardAt: 'milestones' };
    }
    default:
      return;
  }
}

export const newsOf = (commit: Commit): News[] =>
  commit.events.flatMap((event, index) => {
    const told = tell(event, commit.events[index - 1], commit);
    return told ? [{ ...told, id: eventId(commit, index) }] : [];
  });
