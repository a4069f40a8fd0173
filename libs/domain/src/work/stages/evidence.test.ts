import { describe, expect, it } from 'vitest';
import { givenIdea, givenTasks, MODEL, SHOP } from '../../fixtures/story.ts';
import { PRD, review } from '../../fixtures/workers.ts';
import { SERVICE } from '../../fixtures/world.ts';

const one = (settings = {}) =>
  givenTasks([{ id: 'a' }], { settings, repos: [{ ...SHOP, setup: 'npm ci' }] });

describe('a review', () => {
  it.each(['ReviewChange a', 'ReviewAsSpecialist a'])('%s is of the very commit', (name) => {
    const story = one({ specialists: [{ role: 'qa' }] });
    const printed = { name: 'printed', size: 9 };
    const { workers } = story.world;
    const verify = Object.getPrototypeOf(workers).Verify.bind(workers);
    const editedTests = { files: ['a.test.js'], count: 1 };
    workers.Verify = (...given) => ({ ...verify(...given), printed, editedTests });

    const { input } = story.runUntil(name, 'ReviewChange a', 'ReviewAsSpecialist a');
    const [{ work }] = story.all('WorkImported');
    expect(input).toMatchObject({
      code: [{ repo: { path: SHOP.path }, change: { base: work.base, head: work.head } }],
      ...{ verify: 'npm test', printed, trial: { setup: 'npm ci' } },
      gate: ['It changes these tests, or what runs them: a.test.js.'],
    });
  });

  it('that left files unread merges nothing until a person says yes', () => {
    const story = one();
    const partly = { ...review(true), summary: 'I did not read big.js.', unread: ['big.js'] };
    story.finish('ReviewChange a', { result: { review: partly } });
    story.run();
    expect(story.git.landed()).toEqual([]);
    expect(story.questions).toMatchObject([{ text: expect.stringContaining('not read big.js') }]);

    story.answer('yes');
    story.run();
    expect(story.git.landed()).toEqual(['a']);
  });
});

describe("a model's job, once the budget is spent", () => {
  const goOn = (story, job) => story.when('AskToGoOn', { job: job.id }, SERVICE);

  it('may make no further call, and starts again with more', () => {
    const story = one({ budgetUsd: 5 });
    const job = story.runUntil('ReviewChange a');
    story.spend(job, 4);
    expect(goOn(story, job)).toEqual([]);
    story.spend(job, 2);
    const { message: reason } = goOn(story, job);
    expect(reason).toContain('of the budget of $5.00');

    story.when('ReportWait', { job: job.id, reason, needsPerson: true }, SERVICE);
    expect(story.all('JobCancelled')).toEqual([{ job: job.id }]);
    expect(story.questions).toMatchObject([{ purpose: { kind: 'budget' } }]);
    story.answer('20');
    story.run();
    expect(story.git.landed()).toEqual(['a']);
  });

  it('keeps the answer that it has paid for', () => {
    const story = one({ budgetUsd: 5 });
    story.spend(story.runUntil('ReviewChange a'), 6);
    story.finish('ReviewChange a');
    expect(story.all('WorkReviewed')).toHaveLength(1);
  });
});

it('tells the owner once that a model takes no tools', () => {
  const story = one();
  const lack = { ...MODEL, lacks: 'tools' };
  for (const each of [lack, lack, { ...lack, model: 'other' }])
    story.when('ReportLack', each, SERVICE);
  expect(story.notices().filter((text) => text.includes('takes no tools'))).toHaveLength(2);
});

it('gives the Product Owner the repo to read, and the PRD once', () => {
  const story = givenIdea();
  story.run();
  story.when('Say', { text: 'What does R1 mean?' });
  const { text } = PRD.requirements[0];
  const timesIn = ({ input }) => JSON.stringify(input).split(text).length - 1;
  expect(timesIn(story.job('Converse'))).toBe(1);
  story.run();

  story.answer('yes');
  const planning = story.runUntil('WritePlan');
  expect(timesIn(planning)).toBe(1);
  expect(planning.input.code).toMatchObject([{ repo: { path: SHOP.path }, branch: 'main' }]);
});
