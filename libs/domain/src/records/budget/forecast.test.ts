import { describe, expect, it } from 'vitest';
import { givenIdea, givenTasks, Story } from '../../fixtures/story.ts';
import { SERVICE } from '../../fixtures/world.ts';
import { costsOfTasks, earlierCosts } from '../../work/tasks/costs.ts';
import { forecast } from './forecast.ts';

/** A project with one finished task for each of these costs. */
function finished(costs, { model, ...options } = {}) {
  const tasks = costs.map((_, at) => ({ id: `t${at}`, dependsOn: at ? [`t${at - 1}`] : [] }));
  const settings = { budgetUsd: 1000, dailyBudgetUsd: 1000, ...options.settings };
  const story = givenTasks(tasks, { ...options, settings });
  for (const [at, usd] of costs.entries()) {
    story.spend(story.runUntil(`RunTurn t${at}`), usd, model);
    story.wait(1);
  }
  story.run();
  return story;
}

/** The forecast in the next project's plan, whose job has looked at the earlier one. */
function nextForecast(earlier, settings = {}) {
  const story = new Story(earlier.world, 'proj02');
  givenIdea({ story, settings: { tester: 'none', ...settings } });
  for (story.runAllBut('WritePlan'); !story.waiting().includes('WritePlan');) {
    story.answer('yes');
    story.runAllBut('WritePlan');
  }
  const found = earlierCosts(story.state, [earlier.state]);
  if (found) story.when('ReportEarlierCosts', found, SERVICE);
  expect(earlierCosts(story.state, [earlier.state])).toBeUndefined();
  story.run();
  return /(No f|F)orecast: .*/.exec(story.questions[0].document)[0];
}

const ofTwoMore = ({ state }) => forecast(state, costsOfTasks(state), 2);

describe('the forecast', () => {
  it("rests on an earlier project's tasks in the same repo", () => {
    expect(nextForecast(finished([1, 2, 4, 9]))).toContain(
      "Forecast: $3.00 to $13.00. It rests on this repo's history: 2 tasks like the last 4 that claude-code finished here, which cost $4.00 on average",
    );
  });

  it.each([
    ['too few tasks', [1, 2], {}],
    [
      'another repo',
      [1, 2, 3],
      { repos: [{ name: 'shop', url: 'https://example.com/other.git' }] },
    ],
    ['tokens of unknown price', [1, 2, 3], { model: 'local' }],
    [
      'another model',
      [1, 2, 3],
      { settings: { agents: { 'claude-code': { kind: 'claude-code', model: 'haiku' } } } },
    ],
  ])('takes no history from %s', (_, costs, options) => {
    expect(nextForecast(finished(costs, options))).toContain('It rests on an assumption');
  });

  it('knows what another program costs, once that has reported it', () => {
    const settings = { defaultAgent: 'codex' };
    expect(ofTwoMore(finished([1], { settings }))).toMatch(/^No forecast/);
    expect(ofTwoMore(finished([1, 2, 3], { settings }))).toMatch(/^Forecast: \$2\.00 to \$6\.00/);
  });

  it('keeps a range where tasks were alike, and forgets all but the last 30', () => {
    const story = finished([50, ...Array(30).fill(2)]);
    expect(ofTwoMore(story)).toMatch(/^Forecast: \$3\.00 to \$5\.00.* the last 30 /);
  });

  it.each([
    [
      'opus',
      'at the price of opus, each reading about a million cached tokens and writing 20,000 ($1.02)',
    ],
    ['haiku', '20,000 ($0.03)'],
    ['claude-opus-9', 'at the dearest price that Bloom knows, as it has none for claude-opus-9'],
  ])('assumes a task on %s', (model, words) => {
    const agents = { 'claude-code': { kind: 'claude-code', model } };
    expect(ofTwoMore(finished([1], { settings: { agents } }))).toContain(words);
  });
});
