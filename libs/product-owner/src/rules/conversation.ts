import type { JobInput } from '@bloom/contracts';
import type { ConverseReply } from '../replies.ts';

type Input = JobInput<'Converse'>;
type Question = Input['questions'][number];

export const KEPT_IN_FILES =
  'This project has no PRD that you can revise, so the intent is never `change`, unless `question` names an open approval. If they want another change, tell them to edit tasks.yaml or to run `bloom refine`.';

/** What is wrong with an `answer` or a `change`. The domain checks again, but cannot have it mended. */
export function intentProblems({ intent, question: id, answer }: ConverseReply, input: Input) {
  if (intent !== 'answer' && intent !== 'change') return [];
  if (intent === 'change' && id === null) return input.mayChange ? [] : [KEPT_IN_FILES];
  const question = input.questions.find((open) => open.id === id);
  if (!question) {
    const ids = input.questions.map((open) => open.id).join(', ') || 'none';
    return [`\`question\` is ${JSON.stringify(id)}, but the open questions are: ${ids}.`];
  }
  if (intent === 'answer') return answerProblems(answer, question, input.message);
  return question.type === 'approval'
    ? []
    : [`${question.id} is no approval. Answer it, or leave \`question\` null to change the plan.`];
}

function answerProblems(answer: ConverseReply['answer'], question: Question, message: string) {
  const { id, type, choices } = question;
  if (type === 'todo') return [`${id} takes no answer. It goes away once the thing is done.`];
  if (!answer) return ['With the intent `answer`, fill in `answer`.'];
  const problems = [];
  if (choices.length > 0 && !choices.includes(answer.choice))
    problems.push(`\`choice\` must be one of ${JSON.stringify(choices)}.`);
  if (!message.includes(answer.quote)) {
    problems.push(
      '`quote` is not in the `message`. Copy the words exactly. If the message holds none that answer, it is no answer.',
    );
  }
  return problems;
}
