import { execFileSync } from 'node:child_process';
import { DEMO_IDEA, jobCatalogue, TaskSpec } from '@bloom/contracts';
import { putBlob } from '@bloom/event-log';
import { readEnvironment } from '@bloom/settings';
import {
  makeRepo,
  scratchFolder,
  scriptProductOwner,
  simulate,
  startMessagesServer,
  startNats,
  testLogger,
} from '@bloom/testing';
import { afterEach, expect, it, vi } from 'vitest';
import { givenIdea, givenTasks, Story } from '../../../../libs/domain/src/fixtures/story.ts';
import { append } from '../../../../libs/event-log/src/log/commits.ts';
import { openRunner } from '../runner.ts';
import { modelHandlers } from './handlers.ts';

afterEach(() => vi.unstubAllEnvs());

async function runner(provider, variables = {}) {
  const log = await (await startNats()).connect();
  const env = readEnvironment({ BLOOM_HOME: scratchFolder(), ...variables });
  const handlers = modelHandlers(await openRunner({ env, log, logger: testLogger() }));
  const reports = [];
  const report = async (name, { data }) => void reports.push({ name, ...data });

  async function run(type, given, epoch = 1) {
    const { input, result } = jobCatalogue[type];
    const { signal } = new AbortController();
    const job = {
      id: 'job',
      aggregate: 'project.abc123',
      epoch,
      signal,
      report,
      logger: testLogger(),
    };
    const model = { provider, model: 'claude-opus-4-8' };
    return result.parse(await handlers[type](input.parse({ model, ...given }), job));
  }

  async function review(task, text, epoch = 1) {
    const diff = await putBlob(log, 'project.abc123', text);
    const rest = { requirements: [], guidance: '', claim: '', verify: null, earlier: [] };
    return (await run('ReviewChange', { task, diff, ...rest }, epoch)).review;
  }

  async function plan(idea) {
    const survey = 'The repo has no files yet.';
    const brief = { idea, survey, conversation: [], previous: null, feedback: '', configured: {} };
    const { prd } = await run('WritePrd', brief);
    return (await run('WritePlan', { ...brief, prd })).plan;
  }

  return { log, run, review, plan, reports };
}

it('reports every call under a name of its own, bad replies and later runs too', async () => {
  const owner = scriptProductOwner({ review: ({ diff }) => diff.includes('stub') && 'A stub' });
  const { url, requests } = await startMessagesServer((request) =>
    requests.length === 1 ? { text: '{', stopReason: 'max_tokens' } : owner(request),
  );
  const variables = { ANTHROPIC_API_KEY: 'key', ANTHROPIC_BASE_URL: url };
  const { review, reports } = await runner('anthropic', variables);
  const task = TaskSpec.parse({ id: 'export', title: 'Export' });

  expect((await review(task, '+stub')).approved).toBe(false);
  expect((await review(task, '+code', 2)).approved).toBe(true);
  const tokens = { input: 100, output: 20, cacheRead: 0, cacheWrite: 0 };
  const usage = { provider: 'anthropic', model: 'claude-opus-4-8', tokens };
  const names = ['usage-1-1', 'usage-1-2', 'usage-2-1'];
  expect(reports).toEqual(names.map((name) => ({ name, job: 'job', task: 'export', usage })));
});

it("reports what the repo's earlier tasks cost, before it plans", async () => {
  const earlier = givenTasks([{ id: 'a' }]);
  earlier.spend(earlier.runUntil('RunTurn a'), 3);
  earlier.run();
  givenIdea({ story: new Story(earlier.world, 'abc123') }).run();
  const { log, plan, reports } = await runner('fake');
  const ends = new Map();
  for (const { aggregate, key, time, actor, events } of earlier.world.log) {
    const commit = { aggregate, key, time, actor, events };
    const { position } = await append(log, commit, ends.get(aggregate) ?? 0);
    ends.set(aggregate, position);
  }

  await plan('Add CSV export');
  expect(reports).toContainEqual({ name: 'earlier-costs', agent: 'claude-code', costs: [3] });
});

it('plans, sums up and talks through the real Claude Code', async () => {
  vi.stubEnv('HOME', scratchFolder());
  const { url } = await startMessagesServer(scriptProductOwner({ plan: { a: {}, b: {} } }));
  const variables = { CLAUDE_CODE_OAUTH_TOKEN: 'token', ANTHROPIC_BASE_URL: url };
  const { plan, run } = await runner('claude-code', variables);

  const { tasks, milestones } = await plan('Add CSV export');
  expect(tasks.map(({ id }) => id)).toEqual(['a', 'b']);
  const summed = await run('ReviewMilestone', { milestone: milestones[0], tasks: [] });
  expect(summed).toEqual({ summary: 'The milestone is built.' });
  const said = await run('Converse', { status: 'Building', conversation: [], mayChange: true });
  expect(said).toEqual({ reply: 'A scripted answer.', intent: 'question' });
});

it('builds the demo for nothing, green at every commit, with one task sent back once', async () => {
  const { plan, review, reports } = await runner('fake');
  const { tasks, verify } = await plan(DEMO_IDEA);
  const repo = makeRepo({ 'PRD.md': '# Moon\n' });
  const sh = (command) => execFileSync('sh', ['-c', command], { cwd: repo.path, encoding: 'utf8' });

  const sentBack = [];
  for (const task of tasks) {
    const base = repo.git('rev-parse', 'HEAD');
    const handIn = async (feedback) => {
      await simulate(repo.path, task, { brief: { feedback } });
      sh(verify);
      return review(task, repo.git('diff', base));
    };
    const { approved, findings } = await handIn([]);
    if (approved) continue;
    sentBack.push(task.id);
    expect((await handIn([{ reason: 'review', text: findings.join() }])).approved).toBe(true);
  }

  expect(sentBack).toEqual(['night']);
  expect(sh('node moon.js 2025-03-14')).toContain('Full moon');
  expect(sh('node --test --test-reporter=tap')).toContain('# pass 10');
  expect(new Set(reports.map(({ usage }) => usage.usd))).toEqual(new Set([0]));
});
