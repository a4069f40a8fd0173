import { expect, it } from 'vitest';
import { givenTasks } from '../../fixtures/story.ts';

const FAKE = { provider: 'fake', model: 'fake' };
const set = (story, path, value) => story.when('ChangeSettings', { changes: [{ path, value }] });

it("does not call a real agent's run simulated, for a default and a model that never ran", () => {
  const settings = { defaultAgent: 'simulator', model: FAKE, review: 'none' };
  const story = givenTasks([{ id: 'a', agent: 'claude-code' }], { settings });
  expect(story.project.simulated).toEqual([]);
  story.run();
  expect([story.project.simulated, story.task('a').simulated]).toEqual([[], false]);
});

it('keeps the label of what ran, whatever the settings become', () => {
  const agents = { mine: { kind: 'simulator' } };
  const story = givenTasks([{ id: 'a' }], {
    settings: { agents, defaultAgent: 'mine', model: FAKE },
  });
  story.run();
  set(story, ['agents', 'mine'], { kind: 'claude-code' });
  set(story, ['model'], { provider: 'anthropic', model: 'big' });
  story.when('EditPlan', { tasks: [{ id: 'b', title: 'b', repo: 'shop' }] });
  story.run();
  set(story, ['agents', 'mine'], { kind: 'simulator' });
  expect(story.project.simulated).toEqual(['fake model', 'simulated engineer']);
  expect([story.task('a').simulated, story.task('b').simulated]).toEqual([true, false]);
});
