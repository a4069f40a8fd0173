import { ProjectSettings } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { endOfDay } from '../../kernel/time.ts';
import { givenTasks, Story } from '../../fixtures/story.ts';
import { costView } from '../../project/views/project.ts';
import { costOf } from './prices.ts';

const one = (settings = {}, story = new Story()) => givenTasks([{ id: 'a' }], { settings, story });

describe('prices', () => {
  const tokens = { input: 1e6, output: 1e6, cacheRead: 1e6, cacheWrite: 1e6 };

  it.each([
    ['claude-opus-4-8', {}, 5 + 25 + 0.5 + 6.25],
    ['claude-haiku-4-5-20251001', {}, 1 + 5 + 0.1 + 1.25],
    ['claude-opus-4-8', { 'claude-opus-4-8': { input: 2, output: 4, cacheRead: 0 } }, 8.5],
    ['opus[1m]', {}, 4 + 20 + 0.2 + 5],
    ['us.anthropic.claude-opus-4-5-20251101-v1:0', {}, 5 + 25 + 0.5 + 6.25],
    ['claude-opus-4-5@20251101', {}, 5 + 25 + 0.5 + 6.25],
    ['anthropic/claude-opus-4.8', {}, 5 + 25 + 0.5 + 6.25],
    ['claude-opus-9', {}, 10 + 50 + 1 + 12.5],
    ['claude-opus-9', { 'claude-opus-9': { input: 2, output: 4, cacheRead: 0 } }, 8.5],
    ['qwen3-claude-distilled:8b', {}, null],
    ['local-model', {}, null],
    ['constructor', {}, null],
  ])('prices %s with overrides %j at %s', (model, prices, usd) => {
    expect(costOf(ProjectSettings.parse({ prices }), model, tokens)).toBe(usd);
  });

  it.each([
    [{}, 2.5 * 0.5 + 4 * 0.5],
    [{ cacheWrite: 3 }, 3],
    [{ cacheWrite: 3, cacheWrite1h: 5 }, 4],
  ])('prices a cache write, half of it for an hour, with %j at %s', (more, usd) => {
    const prices = { mine: { input: 2, output: 0, ...more } };
    const written = { input: 0, output: 0, cacheRead: 0, cacheWrite: 1e6, cacheWrite1h: 5e5 };
    expect(costOf(ProjectSettings.parse({ prices }), 'mine', written)).toBe(usd);
  });

  it('holds a Claude model that it does not know to the budget in dollars', () => {
    const story = one({ budgetUsd: 10 });
    story.spend(story.runUntil('RunTurn a'), 5, 'claude-opus-9');
    expect(story.questions).toMatchObject([{ purpose: { kind: 'budget' } }]);
  });
});

describe("a project's budget", () => {
  it('warns once at 80%', () => {
    const story = one({ budgetUsd: 10 });
    const turn = story.runUntil('RunTurn a');

    expect([7, 1, 1].map((usd) => story.spend(turn, usd))).toEqual([
      ['SpendRecorded'],
      ['SpendRecorded', 'BudgetWarned', 'NoticeRaised', 'MessagePosted'],
      ['SpendRecorded'],
    ]);
    expect(costView(story.state).byTask).toMatchObject([{ task: 'a', calls: 3, usd: 9 }]);
  });

  it('stops a turn midway, until the owner raises it', () => {
    const story = one({ budgetUsd: 10 });
    const turn = story.runUntil('RunTurn a');
    story.spend(turn, 10);

    expect([...story.world.cancelled]).toEqual([turn.id]);
    expect(story.task('a').waitingFor).toMatch(/\$10\.00 of the budget of \$10\.00/);
    expect(story.answer('9').message).toMatch(/a number above the \$10\.00 spent/);

    story.answer('$25');
    story.run();
    expect(story.task('a')).toMatchObject({ status: 'done', attempts: 1 });
    expect(story.project.budgetUsd).toBe(25);
  });

  it('caps tokens where the price is unknown', () => {
    const story = one({ budgetTokens: 200_000 });
    story.spend(story.runUntil('RunTurn a'), 1, 'local-model');

    expect(story.project).toMatchObject({ spentUsd: 0, unpricedTokens: 200_000 });
    expect(story.questions[0].text).toMatch(/new budget, in tokens/);
  });
});

describe('the daily budget', () => {
  it("stops all of an owner's projects until midnight", () => {
    const first = one({ dailyBudgetUsd: 10 });
    const settings = { dailyBudgetUsd: 10 };
    const second = givenTasks([{ id: 'b' }], { settings, story: new Story(first.world, 'proj02') });
    first.spend(first.runUntil('RunTurn a', 'RunTurn b'), 10);

    expect(first.waiting()).toEqual([]);
    expect(second.task('b').waitingFor).toMatch(/Today's budget of \$10\.00 .* Tue 00:00 UTC/);

    first.wait(15 * 60);
    first.run();
    expect([first.statuses(), second.statuses()]).toEqual([{ a: 'done' }, { b: 'done' }]);
    expect(second.questions).toEqual([]);
  });

  it("is not another account's to raise", () => {
    const story = new Story();
    const guest = { kind: 'person', id: 'guest' };
    story.when('StartProject', { name: 'Shop', repos: [], settings: {} }, guest);

    expect(story.when('SetBudget', { dailyBudgetUsd: 900 }, guest).code).toBe('forbidden');
    expect(story.when('SetBudget', { budgetUsd: 80 }, guest)).toEqual(['BudgetSet']);
  });

  it.each([
    ['2030-03-30T23:30:00Z', 'Europe/Paris', '2030-03-31T22:00:00.000Z'],
    ['2030-01-07T18:14:59Z', 'Asia/Kathmandu', '2030-01-07T18:15:00.000Z'],
  ])('ends the day of %s in %s at %s', (now, zone, end) => {
    expect(endOfDay(now, zone)).toBe(end);
  });
});

describe('providers', () => {
  it('waits out a limit on every project, and spends no attempt', () => {
    const story = one();
    const resetsAt = new Date(story.world.now + 60_000).toISOString();
    story.finish('RunTurn a', { failure: { kind: 'limit', message: 'Limit reached.', resetsAt } });
    const other = givenTasks([{ id: 'b' }], { story: new Story(story.world, 'proj02') });
    story.run();

    const waitingFor = 'claude-code is at its limit until Mon 09:01 UTC. Limit reached.';
    expect([story.task('a').waitingFor, other.task('b').waitingFor]).toEqual([
      waitingFor,
      waitingFor,
    ]);
    expect(story.project.needsPerson).toBe(false);

    story.wait(1);
    story.run();
    expect(story.task('a')).toMatchObject({ status: 'done', attempts: 1 });
  });

  it('stops at a bad key, with one question however many tasks met it', () => {
    const story = givenTasks([{ id: 'a' }, { id: 'b' }, { id: 'c' }]);
    const turn = story.runUntil('RunTurn a', 'RunTurn b', 'RunTurn c');
    story.world.retire(turn);
    story.deliver(story.world.perform(turn, { failure: { kind: 'credential', message: '401' } }));

    expect(story.waiting()).toEqual([]);
    expect(story.all('QuestionAsked')).toMatchObject([{ choices: ['retry'] }]);
  });

  it("records no approval when the reviewer's reply was a limit", () => {
    const story = one();
    story.finish('ReviewChange a', { failure: { kind: 'limit', message: 'Limit reached.' } });
    story.run();

    expect(story.all('WorkReviewed')).toEqual([]);
    expect(story.task('a').stage).toBe('in_review');
  });
});
