import { Design, TaskSpec } from '@bloom/contracts';
import { loadSkills } from '@bloom/skills';
import {
  blockOf,
  readConversation,
  reviewReply,
  scratchFolder,
  studiesReply,
} from '@bloom/testing';
import { expect, it } from 'vitest';
import { added, brief, change, onFake, scriptedAdviser } from '../fixtures/advisers.ts';
import { studiesProblems } from '../rules/studies.ts';
import { reviewChange } from './review.ts';
import { drawStudies } from './studies.ts';

const asking = (more = {}) => ({
  task: TaskSpec.parse({ id: 'look', title: 'Design the <cart>', kind: 'design' }),
  ...{ product: '', requirements: [], decisions: [], guidance: '', designs: [] },
  ...{ previous: null, feedback: [], withScenes: false },
  ...more,
});

function withB(changes) {
  const reply = studiesReply('Tabs', 'Wizard');
  Object.assign(reply.studies[1], changes);
  return reply;
}

const cube = {
  shape: 'cube',
  position: [0, 0, 0],
  size: [1, 1, 1],
  rotation: [0, 0, 0],
  colour: '#ffffff',
};
const skills = () => loadSkills({ BLOOM_HOME: scratchFolder(), BLOOM_AGENT_SKILLS: '' });
const sections = (request) => readConversation(request).system.match(/^# .*/gm);

it.each([
  [studiesReply('One'), 'from 2 to 4 studies'],
  [studiesReply(...'12345'), 'from 2 to 4 studies'],
  [withB({ id: 'C' }), 'must be A, B'],
  [withB({ answers: [] }), 'Study B needs one answer for each'],
  [withB({ wireframe: 'x'.repeat(20_001) }), 'study B has 20001 bytes'],
  [withB({ scene: { objects: [{ ...cube, size: [1, -1, 1] }] } }), 'sizes must be'],
  [{ ...withB({}), recommended: 'Tabs' }, '"Tabs" is recommended'],
])('finds what is wrong with studies (%#)', (reply, problem) => {
  expect(studiesProblems(reply)).toEqual([expect.stringContaining(problem)]);
});

it('sends bad studies back under the same prefix, and keeps only sanitised SVG', async () => {
  const wireframe = '<svg viewBox="0 0 4 3"><script>alert(1)</script><rect/></svg>';
  const good = withB({ wireframe, scene: { objects: [cube] } });
  const adviser = await scriptedAdviser(withB({ answers: [] }), good);
  const input = asking({ designs: ['From home: Study A'] });
  const { design } = await drawStudies(input, { ...adviser, skills: skills() });

  expect(design.studies[1]).toMatchObject({
    wireframe: '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"><rect/></svg>',
    scene: null,
  });
  const [first, second] = adviser.requests;
  expect(blockOf(first, 'designs')).toBe('From home: Study A');
  expect(blockOf(second, 'problems')).toContain('Study B needs one answer');
  expect(readConversation(first).system).toMatch(/^You are the Designer/);
  expect(readConversation(second).system).toBe(readConversation(first).system);
  expect(sections(first)).toEqual([
    ...['# Skill: interaction-design', '# Skill: accessibility', '# Skill: plain-writing'],
    '# Job: DrawStudies',
  ]);
});

it('reviews a deliverable in place of a diff, and holds code to the chosen design', async () => {
  const adviser = { ...(await scriptedAdviser((asked) => reviewReply(asked))), skills: skills() };
  await reviewChange({ ...change(null), deliverable: 'A sketch.' }, adviser);
  await reviewChange({ ...change(added('a.js', 'a')), designs: ['Study B'] }, adviser);
  const large = { ...change(null), deliverable: 'x'.repeat(200_001) };
  expect((await reviewChange(large, adviser)).review.findings[0]).toContain('200 kB');

  const [deliverable, code, ...others] = adviser.requests;
  expect(blockOf(deliverable, 'deliverable')).toBe('A sketch.');
  expect(sections(deliverable)).toContain('# Skill: weighing-evidence');
  expect(blockOf(code, 'designs')).toBe('Study B');
  expect(others).toEqual([]);
});

it("has the fake model's revisions answer its own review, and keep earlier requests", async () => {
  const review = async (design) => {
    const task = change(null, { acceptanceCriteria: ['Each study contains `a total`'] });
    return (await onFake('ReviewChange', { ...task, deliverable: JSON.stringify(design) })).review;
  };
  const revise = async (previous, text) =>
    (await onFake('DrawStudies', asking({ previous, feedback: [{ reason: 'review', text }] })))
      .design;

  const { design: first } = await onFake('DrawStudies', asking({ withScenes: true }));
  expect(Design.parse(first).studies.map(({ scene }) => scene.objects.length)).toEqual([2, 2]);
  const { approved, findings } = await review(first);
  expect(approved).toBe(false);
  const third = await revise(await revise(first, findings[0]), '大きく 👨‍👩‍👧 '.repeat(9));
  expect((await review(third)).approved).toBe(true);
  expect(third.studies[1].summary).toMatch(/^\[fake model\].*Revised for: 大きく/);
});

it.each([
  ['Design a cart', ['main-case']],
  ['Add designated seats', []],
])('has the fake model plan "%s" with %j waiting for a design', async (idea, waiting) => {
  const { prd } = await onFake('WritePrd', brief({ idea }));
  const { tasks } = (await onFake('WritePlan', brief({ idea, prd }))).plan;
  const designs = tasks.filter(({ kind }) => kind === 'design');
  expect([designs.length, tasks.length]).toEqual([waiting.length, 5 + waiting.length]);
  expect(tasks.filter((t) => t.dependsOn.includes('design')).map(({ id }) => id)).toEqual(waiting);
});
