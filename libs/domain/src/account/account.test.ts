import { expect, it } from 'vitest';
import { account } from './account.ts';

const tokens = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 };

function givenAccount() {
  let state = account.initialState('owner');
  const when = (type, data, now = '2030-01-07T09:00:00.000Z') => {
    const actor = { kind: 'service', id: 'agent-runner' };
    const decided = account.decide(state, { command: { type, data }, actor, now });
    if (!Array.isArray(decided)) return decided.message;
    for (const event of decided) state = account.evolve(state, event, now);
    return decided.map((event) => event.type);
  };
  const timezone = 'Asia/Tokyo';
  const usage = { provider: 'anthropic', model: 'm', tokens };
  return {
    when,
    join: (dailyBudgetUsd) =>
      when('JoinAccount', { project: 'shop01', timezone: 'UTC', dailyBudgetUsd }),
    charge: (usd) => when('ChargeExplanation', { usage, usd, timezone }),
    ask: (dailyBudgetUsd, now?) =>
      when('AskToExplain', { provider: 'anthropic', timezone, dailyBudgetUsd }, now),
  };
}

it('holds questions to their own daily budget where there is no project, until their midnight', () => {
  const { ask, charge } = givenAccount();
  expect(ask(5)).toEqual(['DayBegan']);
  expect(charge(null)).toEqual(['ExplanationCharged']);
  charge(4);
  expect(ask(5)).toEqual([]);
  charge(1);
  expect(ask(5)).toMatch(/^Today's budget of \$5\.00 is spent\. .*00:00.*`daily_budget_usd`/);
  expect(ask(6)).toEqual([]);
  expect(ask(5, '2030-01-07T15:00:00.000Z')).toEqual(['DayBegan']);
});

it('shares the day with projects, and cannot lift their budget', () => {
  const { when, join, ask, charge } = givenAccount();
  join(10);
  when('ChargeAccount', { project: 'shop01', usd: 7 });
  expect(ask(7)).toMatch(/\$7\.00 is spent/);
  expect(charge(3)).toEqual(['ExplanationCharged', 'HoldsChanged']);
  expect(ask(1000)).toMatch(/\$10\.00 is spent.*bloom budget/);
  when('RaiseDailyBudget', { usd: 20 });
  expect(ask(7)).toEqual([]);
});

it("refuses a question while its provider is at its limit, but not another's", () => {
  const { when, ask } = givenAccount();
  const until = '2030-01-07T10:00:00.000Z';
  const limit = (provider) =>
    when('HoldProvider', { hold: { kind: 'limit', provider, message: 'Wait.', until } });
  limit('claude-code');
  expect(ask(5)).toEqual([]);
  limit('anthropic');
  expect(ask(5)).toMatch(/^anthropic is at its limit until/);
  expect(ask(5, until)).toEqual(['HoldsChanged']);
});
