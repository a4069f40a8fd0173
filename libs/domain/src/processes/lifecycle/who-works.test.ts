import { expect, it } from 'vitest';
import { givenIdea } from '../../fixtures/story.ts';

function planFor(settings) {
  const story = givenIdea({ settings: { defaultAgent: 'simulator', ...settings } });
  story.run();
  story.answer('yes');
  story.run();
  return story.questions[0].document;
}

const engineers = (...names) => names.map((name) => ({ name, role: 'engineer' }));

it("names the people who will do a plan's work, and forecasts no agent's cost", () => {
  const plan = planFor({ collaborators: engineers('ada', 'bob') });
  expect(plan).toContain('- ada and bob share the work.\n');
  expect(plan).not.toMatch(/simulator (does|costs)/);
});

it('says where an agent takes part, and where anyone may', () => {
  expect(planFor({ collaborators: engineers('ada', 'simulator') })).toMatch(
    /ada and simulator share the work \(simulated: no real agent runs\), up to \d+ tasks at once/,
  );
  expect(planFor({ defaultAgent: 'external' })).toContain(
    'A person or an outside agent does the work.',
  );
});
