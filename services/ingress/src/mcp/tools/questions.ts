import { type QuestionView, takesAmount, Text } from '@bloom/contracts';
import { HttpProblem } from '@bloom/http';
import { z } from 'zod';
import { all, read } from '../../reads.ts';
import { write } from '../call.ts';
import { askOwner } from '../consent.ts';
import { Name, projectTool } from '../tool.ts';

const describeQuestion = (question: QuestionView) => {
  const { id, type, purpose, text, choices, document, task, workspace, askedBy, askedAt } =
    question;
  return { id, type, purpose, text, choices, document, task, workspace, askedBy, askedAt };
};

/**
 * Answers that land no code and grant nothing. Any other is a person's, or a client could ask for a
 * merge and then approve it. Each of these is plain, so no model reads another answer into it.
 */
function mayAnswer({ purpose, choices }: QuestionView, choice: string, words?: string): boolean {
  if (takesAmount(purpose)) return /^\d+(\.\d+)?$/.test(choice) && !words;
  switch (purpose) {
    case 'stuck':
    case 'blocked':
      return choice === 'retry';

    case 'sign_off':
      // After yes and no, a design's choices are the letters of its studies.
      return words ? choice === 'no' : choices.slice(2).includes(choice);
    default:
      return false;
  }
}

const ANSWERS =
  '"retry" for a stuck or blocked task, with any advice in `words`; a new budget, as a number, which the owner is asked to allow; a study\'s letter; or "no" for a sign-off, with what to change in `words`';

export const questionTools = [
  projectTool({
    name: 'question_list',
    description:
      'List all that waits for a person in a project. A `todo` takes no answer, and goes once it is done.',
    input: {},
    effect: 'reads',
    run: async (call, _, { id }) => ({
      questions: (await all(call, 'listQuestions', { id })).map(describeQuestion),
    }),
  }),

  projectTool({
    name: 'question_answer',
    description: `Answer a question in the owner's name, and only on their word: ${ANSWERS}. The Product Owner's own questions are answered with project_say, and the rest only by a person.`,
    input: {
      question: Name.describe('Its id, from question_list.'),
      choice: z.string().trim().min(1).max(300),
      words: Text.optional(),
    },
    effect: 'changes',
    async run(call, { question, choice, words }, { id }) {
      const target = { id, question };
      const asked = await read(call, 'getQuestion', target);
      if (!mayAnswer(asked, choice, words)) {
        const person = 'A person gives any other answer, in the dashboard, a chat or the CLI.';
        throw new HttpProblem(403, `This tool takes only ${ANSWERS}. ${person}`);
      }
      // A budget is what stops a model that would not stop by itself.
      if (asked.purpose.endsWith('budget')) {
        await askOwner(call, { project: id, to: `answer ${choice} to this`, quoting: asked.text });
      }
      const text = words ? `${choice}: ${words}` : choice;
      await write(call, 'answer', target, { text, byTool: true });
      const { status, answer } = await read(call, 'getQuestion', target);
      return { question, status, answer };
    },
  }),
];
