import { blockOf, planReply, prdReply, readConversation } from '@bloom/testing';
import { expect, it } from 'vitest';
import { brief, calling, drafting, scriptedAdviser, withAccess } from '../fixtures/advisers.ts';
import { draftFile } from '../jobs/draft.ts';
import { explainCode } from '../jobs/explain.ts';
import { writePlan, writePrd } from '../jobs/planning.ts';

const FILES = { 'src/tax.js': 'export const RATE = 0.055;' };
const READ = calling('read_file', { path: 'src/tax.js' });
const PRD = prdReply('Tax is shown');
const looking = async (replies, more) => withAccess(await scriptedAdviser(...replies), FILES, more);
const resultsOf = (request) => readConversation(request).results;
/** Reads for as long as it has tools. */
const insatiable = (request) => (readConversation(request).tools.length > 0 ? READ : PRD);

it('is given a map in place of the survey, and each result as material', async () => {
  const adviser = await looking([READ, PRD]);
  expect(await writePrd(brief(), adviser)).toEqual({ prd: PRD });

  const last = adviser.requests.at(-1);
  expect([blockOf(last, 'map'), blockOf(last, 'survey')]).toEqual(['The map of shop', null]);
  expect(resultsOf(last)[0].text).toMatch(/^<(result-\w{12})>\nexport const RATE.*\n<\/\1>$/);
  expect(adviser.said.map(({ kind, tool, text }) => [kind, tool, text])).toEqual([
    ['tool_call', 'read_file', '{"path":"src/tax.js"}'],
    ['tool_result', 'read_file', FILES['src/tax.js']],
  ]);
});

it('tells the model what is wrong with a call, and takes null for a field left out', async () => {
  const calls = [{ path: 3 }, { path: 'src/tax.js', from: null }];
  const tools = calls.map((input) => ({ name: 'read_file', input }));
  const adviser = await looking([{ tools }, PRD]);
  await writePrd(brief(), adviser);
  expect(resultsOf(adviser.requests[1])).toEqual([
    { isError: true, text: expect.stringMatching(/expected string[^]*at path/) },
    { isError: false, text: expect.stringContaining('RATE') },
  ]);
});

it('stops at the cap on calls, and has the model answer from what it read', async () => {
  const adviser = await looking([insatiable], { limits: { calls: 2, tokens: 1e6 } });
  expect(await writePrd(brief(), adviser)).toEqual({ prd: PRD });

  expect(adviser.said.filter(({ kind }) => kind === 'tool_call')).toHaveLength(2);
  expect(adviser.said.at(-1).text).toContain('BLOOM_LLM_MAX_TOOL_CALLS');
  expect(resultsOf(adviser.requests[2]).at(-1).text).toMatch(/last call.*Reply now/);
  expect(adviser.requests).toHaveLength(4);
  expect(blockOf(adviser.requests[3], 'looked-at')).toContain('RATE = 0.055');
});

it('stops at the cap on tokens, even within one turn of many calls', async () => {
  const many = { tools: Array.from({ length: 20 }, () => READ.tools[0]) };
  const scripted = await scriptedAdviser(many, PRD);
  const limits = { calls: 60, tokens: 25_000 };
  const adviser = withAccess(scripted, { 'src/tax.js': 'x'.repeat(30_000) }, { limits });
  await writePrd(brief(), adviser);
  expect(resultsOf(adviser.requests[1]).filter(({ isError }) => !isError)).toHaveLength(3);
  expect(adviser.said.at(-1).text).toContain('BLOOM_LLM_MAX_JOB_TOKENS');
});

it('is not kept going by calls of a tool that does not exist', async () => {
  const reply = (request) => (insatiable(request) === READ ? calling('fly') : PRD);
  const adviser = await looking([reply], { limits: { calls: 3, tokens: 1e6 } });
  await writePrd(brief(), adviser);
  expect(adviser.requests).toHaveLength(5);
});

it('fails the job, and pays for no more, where a tool cannot be run', async () => {
  const adviser = await looking([READ, PRD]);
  const error = new Error('git-worker is away');
  adviser.access.repos[0].call = () => Promise.reject(error);
  await expect(writePrd(brief(), adviser)).rejects.toBe(error);
  expect(adviser.requests).toHaveLength(1);
});

it('gives the survey to a model that takes no tools, and says so', async () => {
  const adviser = await looking([{ status: 400, error: 'llama3 does not support tools' }, PRD]);
  await writePrd(brief(), adviser);
  const last = adviser.requests.at(-1);
  expect([blockOf(last, 'map'), blockOf(last, 'survey')]).toEqual([null, brief().survey]);
  expect(readConversation(last).system).toContain('You have no tools');
  expect(readConversation(last).system).not.toContain('read_file');
  expect(adviser.lacking).toEqual(['tools']);
});

it('sends back a plan that calls a path existing which is not, with what was read', async () => {
  const citing = (...existing) => planReply({ tax: { existing } });
  const adviser = await looking([READ, citing('src/tax.js', 'src/vat.js'), citing('src/tax.js')]);
  const { plan } = await writePlan(brief({ prd: PRD }), adviser);

  const last = adviser.requests.at(-1);
  expect(blockOf(last, 'problems')).toMatch(/^- Task "tax" calls "src\/vat.js" existing[^\n]*$/);
  expect(blockOf(last, 'looked-at')).toContain('RATE');
  expect(readConversation(last).tools).toContain('read_file');
  expect(plan.tasks[0]).not.toHaveProperty('existing');
});

it('asks once about a file that a task only mentions, and that is neither there nor planned', async () => {
  const instructions =
    'As in `src/vat.js` and `src/tax.js`, write `src/new.js` with `lodash/fp.js`.';
  const adviser = await looking([planReply({ tax: { instructions, paths: ['src/new.js'] } })]);
  await writePlan(brief({ prd: PRD }), adviser);
  expect(adviser.requests).toHaveLength(2);
  expect(blockOf(adviser.requests[1], 'problems')).toMatch(
    /^- Task "tax" names "src\/vat.js"[^\n]*$/,
  );
});

it('names the repo in each call where there are several, and checks each task in its own', async () => {
  const task = { ...planReply({ a: {} }).tasks[0], phase: '', checkpoint: false };
  const tasks = (repo) => ({
    tasks: [{ ...task, repo, existing: ['src/tax.js'] }],
    reply: 'Done.',
  });
  const read = calling('read_file', { repo: 'web', path: 'src/tax.js' });
  const adviser = await looking([read, tasks('api'), tasks('web')]);
  const [empty] = withAccess({}).access.repos;
  adviser.access.repos = [
    { ...empty, name: 'api' },
    { ...adviser.access.repos[0], name: 'web' },
  ];

  await draftFile(drafting('generate'), adviser);
  expect(resultsOf(adviser.requests[1])[0].text).toContain('RATE');
  expect(blockOf(adviser.requests[2], 'problems')).toContain('"src/tax.js" existing');
});

it('shows mock-ups, or goes without and says so where the model takes no images', async () => {
  const images = [{ path: 'designs/cart.png', mediaType: 'image/png', base64: 'AAAA' }];
  const refusal = { status: 400, error: 'this model does not support image input' };
  const adviser = await looking([refusal, { document: '# Plan', reply: 'Done.' }]);
  const { reply } = await draftFile({ ...drafting('plan'), images }, adviser);

  const [first, second] = adviser.requests;
  expect(first.messages[0].content[1].source).toMatchObject({ data: 'AAAA' });
  expect(blockOf(first, 'images')).toContain('designs/cart.png');
  expect(JSON.stringify(second.messages)).not.toMatch(/AAAA|cart\.png/);
  expect(adviser.lacking).toEqual(['images']);
  expect(reply).toMatch(/^Done\.\n\nThe model takes no images/);
});

it('shows every role what is remembered, and what that is', async () => {
  const memory = [{ kind: 'lesson', text: 'Round half up.', source: { description: 'the owner' } }];
  const adviser = await looking([PRD]);
  await writePrd(brief(), { ...adviser, memory });
  await writePrd(brief(), adviser);
  expect(blockOf(adviser.requests[0], 'lessons')).toContain('Round half up.');
  const isTold = (request) => readConversation(request).system.includes('What Bloom remembers');
  expect(adviser.requests.map(isTold)).toEqual([true, false]);
});

it('checks the places that an explanation gives in its text', async () => {
  const answer =
    'See src/tax.js:1 and (lib/ghost.js:12-14), at http://host/a.js:80 or db.local:5432.';
  const adviser = await looking([answer, 'Mended.'].map((each) => ({ answer: each, sources: [] })));
  await explainCode('Where?', adviser);
  expect(blockOf(adviser.requests[1], 'problems')).toBe(
    '- A source is not there. No lib/ghost.js.',
  );
});

it('explains only with sources that are there', async () => {
  const from = (path) => ({ answer: 'It is 5.5%.', sources: [{ path, from: 1, to: 1 }] });
  const adviser = await looking([from('src/vat.js'), from('src/tax.js')]);
  expect(await explainCode('What is the rate?', adviser)).toEqual(from('src/tax.js'));
  expect(blockOf(adviser.requests[1], 'problems')).toContain('No src/vat.js');
});
