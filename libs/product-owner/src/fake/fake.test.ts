import { spawnSync } from 'node:child_process';
import { DEMO_IDEA } from '@bloom/contracts';
import { makeRepo } from '@bloom/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { added, brief, change, drafting, onFake } from '../fixtures/advisers.ts';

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
