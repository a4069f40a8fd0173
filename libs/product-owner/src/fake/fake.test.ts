import { spawnSync } from 'node:child_process';
import { DEMO_IDEA, DEMO_PRD } from '@bloom/contracts';
import { makeRepo } from '@bloom/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { added, brief, change, drafting, failing, judging, onFake } from '../fixtures/advisers.ts';

async function planned(more) {
  const { prd } = await onFake('WritePrd', brief(more));
  return { prd, ...(await onFake('WritePlan', brief({ ...more, prd }))) };
}

it('plans any idea the same way twice, labelled, with tasks that can run at once', async () => {
  const ideas = fc.string({ unit: 'binary', minLength: 1, maxLength: 300, size: 'max' });
  await fc.assert(
    fc.asyncProperty(ideas, async (idea) => {
      const { prd, plan } = await planned({ idea });
      expect(await planned({ idea })).toEqual({ prd, plan });
      for (const { summary } of [prd, plan]) expect(summary).toMatch(/^\[fake model\]/);
      const first = 'groundwork';
      const needs = plan.tasks.map(({ dependsOn }) => dependsOn.join());
      expect(needs).toEqual(['', first, first, first, 'main-case,bad-input,tests']);
    }),
    { seed: 7, numRuns: 25, examples: [['تصدير الطلبات'], ['注文を書き出す'], ['🌙']] },
  );
});

it('asks once about an idea that is a question', async () => {
  const asking = brief({ idea: 'A shop?', mayAsk: true });
  const { questions } = await onFake('Clarify', asking);
  expect(questions).toHaveLength(1);
  const conversation = [{ author: 'product-owner', text: questions[0] }];
  expect(await onFake('Clarify', { ...asking, conversation })).toEqual({ questions: [] });
});

it('carries each round of feedback into the PRD and the plan', async () => {
  const first = await planned();
  const { prd } = await onFake('WritePrd', brief({ previous: first.prd, feedback: 'Also TSV' }));
  let { plan } = first;
  for (const feedback of ['Add a benchmark', 'Add a changelog']) {
    ({ plan } = await onFake('WritePlan', brief({ prd, previous: plan, feedback })));
  }
  expect(prd.requirements.at(-1)).toEqual({ id: 'R6', text: expect.stringContaining('Also TSV') });
  expect(plan.tasks.map(({ title }) => title).join()).toMatch(/TSV.*benchmark.*changelog/);
});

it("proposes a verify that passes on a repo's own files, and fails on a broken note", async () => {
  const { plan } = await planned();
  const conflict = '<<<<<<< ours\n';
  const repo = makeRepo({ 'fixture.txt': conflict, 'failing.test.js': 'throw 1' });
  const verify = () => spawnSync('sh', ['-c', plan.verify], { cwd: repo.path }).status;
  expect(verify()).toBe(0);
  repo.commit({ 'simulated/abc123/docs.md': conflict });
  expect(verify()).toBe(1);
});

it("keeps the demo's files out of a repo that has its own", async () => {
  const { plan } = await planned({ idea: DEMO_IDEA });
  expect(JSON.stringify(plan)).not.toContain('file=');
});

const [R1, R2, ...others] = DEMO_PRD.requirements;
const REWORDED = { ...DEMO_PRD, requirements: [{ ...R1, text: 'It rhymes.' }, R2, ...others] };

it.each([
  ["the demo's PRD", DEMO_PRD, 'draw(lit / 2)'],
  ['a reworded one, for which no check would find a fault', REWORDED, 'draw(cycle)}'],
])("plans the demo's command for %s", async (_, prd, call) => {
  const { plan } = await onFake('WritePlan', brief({ idea: DEMO_IDEA, survey: '', prd }));
  expect(plan.tasks.find(({ id }) => id === 'command').instructions).toContain(call);
});

const planted = failing(R2, { name: 'sides.sh' });

it.each([
  ['the planted fault', true, DEMO_PRD, planted],
  ['another PRD', false, REWORDED, planted],
  ['another requirement', false, DEMO_PRD, { ...planted, requirement: R1 }],
  ["the owner's check", false, DEMO_PRD, failing(R2, { name: 'sides.sh', byOwner: true })],
  ['a second failure', false, DEMO_PRD, { ...planted, earlierFindings: ['Mended once.'] }],
  ['an earlier project', false, DEMO_PRD, { ...planted, earlierProject: 'demo' }],
])("for %s, whether the fix is the demo's: %s", async (_, isDemos, prd, failure) => {
  const { findings } = await onFake('JudgeFailures', judging(prd, [failure]));
  const reason = expect.stringMatching(/^\[fake model\]/);
  expect(findings).toMatchObject([{ checks: ['c-R2'], fault: 'product', reason }]);
  expect(findings[0].fix.instructions.includes('file=moon.js')).toBe(isDemos);
});

it.each([
  [true, added('csv.js', 'quote(field)')],
  [false, added('csv.js', 'join(field)') + added('other.js', 'quote(field)')],
  [false, added('csv.js', 'quote(field)', '<<<<<<< HEAD')],
  [false, ''],
])('reviews what the diff holds (%#)', async (approved, diff) => {
  const task = { acceptanceCriteria: ['`csv.js` contains `quote(`'] };
  expect((await onFake('ReviewChange', change(diff, task))).review.approved).toBe(approved);
});

it("drafts files, keeping the owner's text and tasks", async () => {
  const conversation = [{ author: 'owner', text: 'Mention refunds' }];
  const refined = await onFake('DraftFile', drafting('refine_prd', {}, { conversation }));
  expect(refined.document).toMatch(/^# Shop\n[^]*Mention refunds\n$/);
  expect((await onFake('DraftFile', drafting('plan'))).document).toContain('# Plan for Shop');

  const tasks =
    'tasks:\n  - { id: docs, title: My docs, subtasks: [{ id: faq, title: FAQ, paths: faq.md }] }\n';
  const generated = await onFake('DraftFile', drafting('generate', { tasks }));
  expect(generated.tasks[1]).toMatchObject({ title: 'FAQ', paths: ['faq.md'] });
  expect(generated.tasks.map(({ id, repo }) => [id, repo])).toEqual([
    ['docs', undefined],
    ['faq', undefined],
    ['groundwork', 'api'],
    ['main-case', 'web'],
    ['bad-input', 'api'],
    ['tests', 'web'],
  ]);
});
