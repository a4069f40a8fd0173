import type { Event, EventData } from '@bloom/contracts';
import type { ProjectFacts } from '../project/state.ts';

export type Question = EventData<'QuestionAsked'>;

export interface WithQuestions extends ProjectFacts {
  questions: {
    asked: number;
    open: Question[];
    /** By the kind of run: who said yes to its last question, until a node has acted on that. */
    approvedBy: Partial<Record<string, string>>;
  };
}

export function evolveQuestions({ questions }: WithQuestions, { type, data }: Event): void {
  if (type === 'QuestionAsked') {
    questions.asked++;
    questions.open.push(data);
  } else if (type === 'QuestionAnswered' || type === 'QuestionWithdrawn') {
    const asked = questions.open.find(({ question }) => question === data.question);
    if (asked && isConversational(asked)) {
      const isYes = 'answer' in data && data.answer === 'yes';
      questions.approvedBy[asked.purpose.kind] = isYes ? data.by : undefined;
    }
    questions.open = questions.open.filter(({ question }) => question !== data.question);
  } else if (type === 'PrdApproved' || type === 'PlanApproved') {
    delete questions.approvedBy.lifecycle;
  } else if (type === 'RunStarted' && data.run) {
    delete questions.approvedBy[data.run];
  }
}

/** The Product Owner asks these, one at a time, so that a bare "yes" has one meaning. */
export const isConversational = ({ purpose }: { purpose: { kind: string } }) =>
  ['lifecycle', 'proposal', 'decision', 'draft', 'confirm'].includes(purpose.kind);
