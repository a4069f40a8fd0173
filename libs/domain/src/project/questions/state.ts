import type { Event, EventData } from '@bloom/contracts';

export type Question = Omit<EventData<'QuestionAsked'>, 'document'>;

export interface Questions {
  asked: number;
  open: Question[];
  /** Who said yes at the last question of the lifecycle, until a node has acted on it. */
  approver: string | null;
}

export function evolveQuestions(questions: Questions, { type, data }: Event): void {
  if (type === 'QuestionAsked') {
    const { document, ...question } = data;
    questions.asked++;
    questions.open.push(question);
  } else if (type === 'QuestionAnswered' || type === 'QuestionWithdrawn') {
    const asked = questions.open.find(({ question }) => question === data.question);
    if (asked?.purpose.kind === 'lifecycle') {
      questions.approver = 'answer' in data && data.answer === 'yes' ? data.by : null;
    }
    questions.open = questions.open.filter(({ question }) => question !== data.question);
  } else if (type === 'PrdApproved' || type === 'PlanApproved') {
    questions.approver = null;
  }
}
