import type { Event, EventData } from '@bloom/contracts';

export type Question = Omit<EventData<'QuestionAsked'>, 'document'>;

export interface Questions {
  asked: number;
  open: Question[];
}

export function evolveQuestions(questions: Questions, { type, data }: Event): void {
  if (type === 'QuestionAsked') {
    const { document, ...question } = data;
    questions.asked++;
    questions.open.push(question);
  } else if (type === 'QuestionAnswered' || type === 'QuestionWithdrawn') {
    questions.open = questions.open.filter(({ question }) => question !== data.question);
  }
}
