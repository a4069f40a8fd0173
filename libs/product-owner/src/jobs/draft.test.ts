import { blockOf, planReply } from '@bloom/testing';
import { expect, it } from 'vitest';
import { drafting, scriptedAdviser } from '../fixtures/advisers.ts';
import { draftFile } from './draft.ts';

const tasks = `tasks:
  - { id: 1, title: Add users, status: Done, repo: api }
  - { id: login, title: Add login, repo: ./repos/api }
`;
const generated = (byId) => ({
  tasks: planReply(byId).tasks.map((task) => ({
    repo: 'api',
    phase: '',
    checkpoint: false,
    ...task,
  })),
  reply: 'Here they are.',
});
const good = generated({ 1: {}, login: { repo: './repos/api' }, notes: { repo: null } });

it.each([
  ['Its repo is one of "api", "web", null', { 1: {}, app: { repo: 'mobile' } }],
  ['Task "sign-in" is "login" in tasks.yaml', { 1: {}, 'sign-in': { title: 'Add login' } }],
  ['Keep it', { login: {} }],
  ['cycle', { 1: { dependsOn: ['1'] } }],
])('sends generated tasks back: %s', async (reason, bad) => {
  const adviser = await scriptedAdviser(generated(bad), good);
  const draft = await draftFile(drafting('generate', { tasks }), adviser);
  expect(blockOf(adviser.requests[1], 'problems')).toContain(reason);
  expect(draft.tasks.map(({ repo }) => repo)).toEqual(['api', './repos/api', undefined]);
});

it('shows the model the files, the references and the repos', async () => {
  const adviser = await scriptedAdviser({ document: '# Plan', reply: 'Written.' });
  const references = [{ path: 'designs/cart.md', text: 'A blue cart' }];
  const draft = await draftFile(drafting('plan', { references }), adviser);

  expect(draft).toEqual({ reply: 'Written.', document: '# Plan\n', tasks: null });
  const [request] = adviser.requests;
  expect(blockOf(request, 'PRD.md')).toBe('# Shop\n');
  expect(blockOf(request, 'reference')).toMatch(/designs\/cart.md[^]*A blue cart/);
  expect(blockOf(request, 'repo')).toContain('Survey of api');
});
