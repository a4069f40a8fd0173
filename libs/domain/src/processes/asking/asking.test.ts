import { threadOf } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { givenTasks } from '../../fixtures/story.ts';

function askTwo(story, job) {
  const asking = { agent: 'claude-code', type: 'choice', choices: ['Up', 'Down'] };
  const turn = story.runUntil(job);
  const agent = { ...story.agentOf(turn), task: turn.task ?? threadOf(turn.input.brief.session) };
  story.when('Ask', { ...asking, question: 'q-1', text: 'Round which way?' }, agent);
  story.when('Ask', { ...asking, question: 'q-2', text: 'Sort which way?' }, agent);
  story.finish(job);
}

const answer = (story, first, second) =>
  story.when('AnswerTogether', {
    answers: [
      { question: 'q-1', text: first },
      { question: 'q-2', text: second },
    ],
  });

const BOTH = [
  'You asked: Round which way?\nThe answer: To even',
  'You asked: Sort which way?\nThe answer: Down',
].join('\n\n');

describe("an agent's several questions", () => {
  it("reach a task's next turn together, with an answer that was no choice", () => {
    const story = givenTasks([{ id: 'a' }]);
    askTwo(story, 'RunTurn a');
    answer(story, 'other: To even', 'Down');
    expect(story.runUntil('RunTurn a').input.brief.feedback).toEqual([
      { reason: 'answer', text: BOTH },
    ]);
  });

  it('reach a session as one prompt', () => {
    const story = givenTasks([]);
    story.when('StartWorkspace', { workspace: 'w-1', prompt: 'Fix the cart' });
    askTwo(story, 'RunTurn');
    answer(story, 'other: To even', 'Down');
    expect(story.all('PromptSent').map(({ prompt }) => prompt.text)).toEqual([
      'Fix the cart',
      BOTH,
    ]);
  });

  it('all stay open if one answer is refused', () => {
    const story = givenTasks([{ id: 'a' }]);
    askTwo(story, 'RunTurn a');
    expect(answer(story, 'Up', 'Sideways').message).toMatch(/not among the choices: Up, Down/);
    expect(story.questions).toHaveLength(2);
  });
});
