import { expect, it } from 'vitest';
import { givenTasks } from '../../fixtures/story.ts';
import { SERVICE } from '../../fixtures/world.ts';
import { isAtWork } from './project.ts';

const limit = { kind: 'limit', message: 'Slow down', resetsAt: '2030-01-07T13:00:00.000Z' };

const waiting = (needsPerson) => (story, turn) =>
  story.when('ReportWait', { job: turn.id, reason: 'Not yet.', needsPerson }, SERVICE);

it.each([
  ['a turn runs', true, (story, turn) => story.begin(turn)],
  [
    "it waits out a provider's limit",
    true,
    (story) => story.finish('RunTurn a', { failure: limit }),
  ],
  ['its job waits for something that will pass', true, waiting(false)],
  ['its job waits for a person', false, waiting(true)],
  ['its budget is spent', false, (story, turn) => (story.spend(turn, 20), story.run())],
  ['it is paused', false, (story) => (story.when('Pause'), story.run())],
  ['it is done', false, (story) => story.run()],
])('whether a project is at work while %s: %s', (_, expected, act) => {
  const story = givenTasks([{ id: 'a' }], { settings: { budgetUsd: 10 } });
  act(story, story.runUntil('RunTurn a'));
  expect(isAtWork(story.state)).toBe(expected);
});
