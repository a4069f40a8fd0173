import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bloomHome, repoAt } from '@bloom/testing';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { claimedTasks, landedTasks } from './fixtures/history.ts';

it('builds a working program with no key, says what is simulated, and links to its dashboard', async () => {
  const bloom = bloomHome();
  // The user's own defaults would each stall it.
  writeFileSync(join(bloom.home, 'config.yaml'), 'merge: manual\nmax_review_rounds: 1\n');
  const { stdout, stderr } = await bloom.ok(['demo']);
  expect(stderr).toContain('the model is scripted');
  expect(stderr).toMatch(/: done \(simulated\) in \d/);
  expect(stderr.match(/was sent back/g)).toHaveLength(1);
  expect(stdout).toMatch(/ANTHROPIC_API_KEY[^]*bloom down[^]*bloom new/);
  expect(bloom.logs()).not.toMatch(/"level":"(error|fatal)"|the seed/);

  const [, cwd] = /program is in (.*):/.exec(stdout);
  const node = (...args) => execa(process.execPath, args, { cwd, reject: false });
  expect((await node('--test')).stdout).toMatch(/pass [1-9]\d*\n. fail 0/);
  expect((await node('moon.js', '2019-01-21')).stdout).toMatch(/full moon/i);
  expect((await node('moon.js', '2019-02-30')).stderr).toContain('is not a date');

  const [, id] = /bloom status (\w+)/.exec(stdout);
  expect(await claimedTasks(bloom, id)).toEqual(landedTasks(repoAt(cwd), id));

  const why = stdout.slice(stdout.indexOf(`$ bloom why src/phase.js:2 --project ${id}`));
  for (const part of [
    'LUNAR_MONTH',
    'Work out the phase',
    'R1',
    '0001',
    'Count mean lunar months',
  ]) {
    expect(why).toContain(part);
  }

  // The same stand-ins carry a change of plan through.
  const proposal = await bloom.ok(['say', id, 'change R5 to A README names the licence']);
  expect(proposal.stdout).toMatch(/\[fake model\][^]*rework-readme/);
  await bloom.ok(['approve', id, '--wait']);
  expect(repoAt(cwd).read('PRD.md')).toContain('A README names the licence');
  expect(landedTasks(repoAt(cwd), id)).toHaveProperty('rework-readme');

  const [, link] = /in its dashboard:\n +(.*)/.exec(stdout);
  const signedIn = await fetch(link, { redirect: 'manual' });
  expect(signedIn.headers.get('location')).toBe(`/p/${id}/details`);
  const [, stop] = /To stop Bloom:\n +(.*)/.exec(stdout);
  await execa('sh', ['-c', stop], { cwd: bloom.cwd, env: bloom.env, extendEnv: false });
  await expect(fetch(link)).rejects.toThrow('fetch failed');
}, 900_000);
