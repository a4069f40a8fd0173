import { expect, it } from 'vitest';
import { givenTasks, SHOP, Story } from '../fixtures/story.ts';

function givenVerified() {
  const story = new Story();
  story.world.workers.namesTerms = true;
  givenTasks([{ id: 'a' }], { story });
  story.runUntil('ReviewChange a');
  return story;
}

const jobsOfQueue = ({ world, aggregate }) =>
  world.log
    .filter((commit) => commit.aggregate !== aggregate)
    .flatMap(({ events }) => events)
    .flatMap(({ type, data }) => (type === 'JobRequested' ? data.type : []));

it('lands work in one job where its tree is the one that was verified', () => {
  const story = givenVerified();
  story.run();
  expect([story.task('a').status, jobsOfQueue(story)]).toEqual(['done', ['BuildCandidate']]);
});

it('verifies it again where the command has changed since', () => {
  const story = givenVerified();
  story.when('Configure', {
    guidance: '',
    settings: story.state.settings,
    repos: [{ ...SHOP, verify: 'make' }],
  });
  story.run();
  expect(jobsOfQueue(story)).toEqual(['BuildCandidate', 'Verify', 'AdvanceBranch']);
});

it('counts it as done when it is recalled just after that job has landed it', () => {
  const story = givenVerified();
  story.world.perform(story.runUntil('BuildCandidate'), {});
  story.when('CancelTask', { task: 'a' });
  story.run();
  expect(story.task('a').status).toBe('done');
});
