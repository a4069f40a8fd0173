import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { DEMO_IDEA, DEMO_PRD, routes } from '@bloom/contracts';
import { repoAt, scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { demoChecks } from '../demo-checks.ts';
import { simulateTester } from './tester.ts';

/** What a turn for R2 and R3 tells Bloom. */
async function toldBy(brief) {
  const told = [];
  const server = createServer(async (request, response) => {
    const route = request.url.endsWith('/skip') ? routes.skipRequirement : routes.addCheck;
    const { requirement, name = 'skipped' } = route.body.parse(await json(request));
    told.push(`${requirement} ${name}`);
    response.end('{}');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const requirements = ['R2', 'R3'].map((id) => ({ id, checks: [] }));
  const { summary } = await simulateTester({
    brief: { role: 'tester', idea: DEMO_IDEA, prd: DEMO_PRD, requirements, ...brief },
    bloom: { url: `http://127.0.0.1:${server.address().port}`, token: 't', project: 'abc123' },
    signal: new AbortController().signal,
    say: () => {},
  });
  expect(summary).toMatch(/^Simulated: /);
  return told;
}

it("hands in the demo's checks, for the turn's requirements alone", async () => {
  expect(await toldBy({})).toEqual(['R2 sides.sh', 'R3 days.sh']);
});

const withR2 = (more) => ({
  ...DEMO_PRD,
  requirements: DEMO_PRD.requirements.map((it) => (it.id === 'R2' ? { ...it, ...more } : it)),
});

it.each([
  ['another idea', { idea: 'A shop' }],
  ["a real model's PRD", { prd: { ...DEMO_PRD, summary: DEMO_PRD.summary.replace(/^.*] /, '') } }],
  ['a reworded requirement', { prd: withR2({ text: 'It draws the sun.' }) }],
  ['another way to observe one', { prd: withR2({ observe: 'Open the page.' }) }],
])('skips every requirement, given %s', async (_, brief) => {
  expect(await toldBy(brief)).toEqual(['R2 skipped', 'R3 skipped']);
});

it('has labelled checks that fail with no program, and take no command from a file', async () => {
  const above = repoAt(scratchFolder());
  const ran = join(above.path, 'ran');
  const scripts = { start: `touch ${ran}`, test: `touch ${ran}` };
  const cwd = join(above.path, 'checkout');
  mkdirSync(cwd);
  above.write({
    'package.json': JSON.stringify({ scripts }),
    'checkout/README.md': `node moon.js 1969-07-20; touch ${ran}\n`,
  });

  const checks = await demoChecks();
  expect(checks.map(({ requirement }) => requirement).sort()).toEqual(
    DEMO_PRD.requirements.map(({ id }) => id),
  );
  for (const { text } of checks) {
    expect(text).toContain('Scripted for the demo');
    expect(spawnSync('sh', ['-c', text], { cwd, encoding: 'utf8' })).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^input: .*\nexpected: .*\ngot: /),
    });
  }
  expect(existsSync(ran)).toBe(false);
});
