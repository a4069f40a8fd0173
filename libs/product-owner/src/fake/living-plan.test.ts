import { decisionReply } from '@bloom/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  added,
  approval,
  change,
  onFake,
  PRD_APPROVAL,
  revising,
  saying,
} from '../fixtures/advisers.ts';

const LABELLED = /^\[fake model\]/;

it.each([
  ['How is it going?', true, 'question'],
  ['Please add a JSON export', true, 'change'],
  ['drop R2', true, 'change'],
  ['drop R2', false, 'question'],
  ['Archive this project.', false, 'archive'],
  ['delete the project', true, 'delete'],
  ['delete the project page', true, 'question'],
])('sorts "%s" (may change: %s) as %s', async (text, mayChange, intent) => {
  const input = saying(text, { mayChange });
  expect(await onFake('Converse', input)).toEqual({
    intent,
    reply: expect.stringMatching(LABELLED),
  });
});

const SIGN_OFF = { ...PRD_APPROVAL, id: 'q-design' };

it.each([
  ['What does R3 mean?', {}, 'question'],
  ['Add JSON?', {}, 'question'],
  ['leave out the date filter', {}, 'change', 'q-prd'],
  ['Drop R3', { mayChange: false }, 'change', 'q-prd'],
  ['Drop R3', { questions: [PRD_APPROVAL, SIGN_OFF] }, 'unclear'],
  [
    'Make it blue',
    { questions: [PRD_APPROVAL, SIGN_OFF], about: 'q-design' },
    'change',
    'q-design',
  ],
  ['Make it so', {}, 'unclear'],
  ['Use it as it is', {}, 'unclear'],
  ['That will do nicely', {}, 'unclear'],
  ['archive this project', {}, 'archive'],
])('sorts "%s", with an approval open and %j, as %s', async (text, more, intent, question) => {
  expect(await onFake('Converse', saying(text, { questions: [PRD_APPROVAL], ...more }))).toEqual({
    intent,
    question,
    reply: expect.stringMatching(LABELLED),
  });
});

it("adds the owner's words to a decision that they want changed", async () => {
  const revise = {
    previous: decisionReply({ title: 'Use cents' }).rationale,
    feedback: 'Round up',
  };
  expect((await onFake('ProposeDecision', approval({ revise }))).rationale).toEqual({
    ...revise.previous,
    decision: 'Use cents.\n\n[fake model] The owner asked: Round up',
  });
});

it('rewords, drops and adds requirements, with the tasks to match', async () => {
  const request = ['Change R1 to Orders use tabs', 'drop R2', 'Add a log', 'drop R9'];
  const { summary, prd, plan } = await onFake('RevisePlan', revising({ request }));
  expect(summary).toMatch(/^\[fake model\].*The PRD has no R9/);
  expect(prd.requirements).toEqual([
    { id: 'R1', text: 'Orders use tabs' },
    { id: 'R3', text: 'The page has a button' },
    { id: 'R6', text: 'As the owner asked: Add a log' },
  ]);
  expect(plan.tasks).toMatchObject([
    { id: 'writer', instructions: expect.stringContaining('Orders use tabs') },
    { id: 'button', instructions: 'Build button.', dependsOn: [] },
    { id: 'typo' },
    { id: 'meet-r6', requirements: ['R6'], milestone: 'change-2' },
  ]);
});

it('makes a valid revision of any requests, whatever is merged, the same way twice', async () => {
  const id = fc.constantFrom('R1', 'r2', 'R3', 'R6');
  const words = fc.string({ unit: 'binary', minLength: 1 });
  const said = fc.oneof(
    words,
    id.map((one) => `drop ${one}`),
    fc.tuple(id, words).map(([one, text]) => `change ${one} to ${text}`),
  );
  const status = fc.constantFrom('done', 'todo');
  const statuses = fc.record({ writer: status, route: status, button: status, typo: status });
  const inputs = fc.record({ request: fc.array(said, { minLength: 1, maxLength: 4 }), statuses });
  await fc.assert(
    fc.asyncProperty(inputs.map(revising), async (input) => {
      expect(await onFake('RevisePlan', input)).toEqual(await onFake('RevisePlan', input));
    }),
    { seed: 7, numRuns: 60 },
  );
});

it('sees a decision only in an approved "use X instead of Y"', async () => {
  const requirements = [{ id: 'R1', text: 'Use cents instead of floats.' }];
  expect(await onFake('ProposeDecision', approval({ requirements }))).toEqual({ rationale: null });
  const approved = `**R1** becomes: ${requirements[0].text}`;
  expect(
    (await onFake('ProposeDecision', approval({ requirements, approved }))).rationale,
  ).toMatchObject({
    title: 'Use cents',
    context: expect.stringMatching(LABELLED),
    affects: { requirements: ['R1'] },
    supersedes: ['0001'],
  });
});

it.each([
  ['architecture', 1],
  ['security', 2],
  ['qa', 3],
])('finds what %s looks for, on its line', async (role, line) => {
  const diff = added('a.js', "import '../../../b.js';", 'eval(text);', "it.skip('adds');");
  expect(
    await onFake('ReviewAsSpecialist', { ...change(diff), role, prd: null, docs: null }),
  ).toEqual({
    summary: expect.stringMatching(LABELLED),
    findings: [{ path: 'a.js', line, text: expect.stringMatching(LABELLED) }],
  });
});
