import { expect, it } from 'vitest';
import { givenIdea, givenTasks, MODEL } from '../../fixtures/story.ts';

const LOCAL = { provider: 'openai-compatible', model: 'qwen3:8b' };
const models = {
  'product-owner': { model: 'claude-haiku-4-5' },
  reviewer: LOCAL,
  qa: { provider: 'openclaw', model: 'default' },
  designer: LOCAL,
};
const specialists = [{ role: 'qa' }, { role: 'security' }];

it("gives each role its own model, and the others the project's", () => {
  const story = givenIdea({ settings: { models, specialists, autoApprove: true } });
  expect(story.runUntil('WritePrd').input.model).toEqual({ ...MODEL, model: 'claude-haiku-4-5' });

  story.runAllBut('ReviewChange writer', 'ReviewAsSpecialist writer');
  const reviews = story.world.dueJobs().filter(({ type }) => type.startsWith('Review'));
  const byRole = reviews.map(({ input }) => [input.role ?? 'reviewer', input.model]);
  expect(Object.fromEntries(byRole)).toEqual({ reviewer: LOCAL, qa: models.qa, security: MODEL });
});

it('gives the Designer its own', () => {
  const story = givenTasks([{ id: 'look', kind: 'design' }], { settings: { models } });
  expect(story.runUntil('DrawStudies look').input.model).toEqual(LOCAL);
  expect(story.all('JobRequested').find(({ type }) => type === 'DrawStudies').provider).toBe(
    LOCAL.provider,
  );
});

it("holds only the provider that refused a role's key", () => {
  const story = givenTasks([{ id: 'a' }], { settings: { models } });
  story.finish('ReviewChange a', { failure: { kind: 'credential', message: 'Bad key.' } });

  expect(story.state.budget.holds).toMatchObject([{ provider: 'openai-compatible' }]);
  expect(story.waiting()).not.toContain('ReviewChange a');
});

it('lets no role leave a simulation', () => {
  const fake = { provider: 'fake', model: 'fake' };
  const story = givenTasks([{ id: 'a' }], { settings: { model: fake, models } });
  expect(story.runUntil('ReviewChange a').input.model).toEqual(fake);
});

it("stops at the cap on tokens when the gateway's model has no price", () => {
  const story = givenIdea({
    settings: { runtime: 'openclaw_pilot', autoApprove: true, budgetTokens: 1000 },
  });
  story.spend(story.runUntil('WritePrd'), 1, 'default');
  story.run();

  expect(story.questions[0].text).toMatch(/of the 1,000 tokens for models of unknown price/);
  expect(story.all('PlanApproved')).toEqual([]);
});
