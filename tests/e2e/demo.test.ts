import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bloomHome, repoAt } from '@bloom/testing';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { claimedTasks, landedTasks } from './fixtures/history.ts';

it('builds and proves a program with no key, says what is simulated, and links to its dashboard', async () => {
  const bloom = bloomHome();
  // The user's own defaults would each stall it, or leave it unproven.
  writeFileSync(
    join(bloom.home, 'config.yaml'),
    'merge: manual\nmax_review_rounds: 1\ntester: none\n',
  );
  const { stdout, stderr } = await bloom.ok(['demo']);
  expect(stderr).toContain('the model is scripted');
  expect(stderr).toMatch(/: done \(simulated\) in \d/);
  expect(stderr.match(/was sent back/g)).toHaveLength(1);
  expect(stdout).toMatch(/ANTHROPIC_API_KEY[^]*bloom down[^]*bloom new/);
  expect(bloom.logs()).not.toMatch(/"level":"(error|fatal)"|the seed/);

  const [, cwd] = /Try the program: node (.*)\/moon\.js/.exec(stdout);
  const node = (...args) => execa(process.execPath, args, { cwd, reject: false });
  expect((await node('--test')).stdout).toMatch(/pass [1-9]\d*\n. fail 0/);
  expect((await node('moon.js', '2019-01-21')).stdout).toMatch(/full moon/i);
  expect((await node('moon.js', '2019-02-30')).stderr).toContain('is not a date');

  const [, id] = /bloom status (\w+)/.exec(stdout);
  expect(await claimedTasks(bloom, id)).toEqual(landedTasks(repoAt(cwd), id));

  // The fault was merged with its tests passing, and only a check saw it.
  expect(stdout.trim()).toMatch(/^Moon: 5 of 5 requirements proven \(scripted demo\)/);
  expect(stdout).toMatch(/R2 proven: .*\n +It failed until fix-r2 had merged/);
  expect(stderr.match(/A check of .* fails, so I added \S+/g)).toEqual([
    'A check of R2 fails, so I added fix-r2:',
  ]);
  expect((await bloom.json(['show', 'fix-r2', '--project', id])).spec.instructions).toMatch(
    /input: +node moon.js 2025-03-22.*\nexpected: lit from the left\ngot: +lit from the right/,
  );
  expect((await node('moon.js', '2019-01-27')).stdout).toMatch(/^ +█+░+$/m);
  const [report, show] = stdout.match(/(report|check show R2 --project) \w+$/gm);
  expect((await bloom.ok(report.split(' '))).stdout).toMatch(/until fix-r2[^]*were scripted/);
  expect((await bloom.ok(show.split(' '))).stdout).toContain('lit from the left');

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
  const { requirements } = await bloom.json(['report', id]);
  expect(requirements.map(({ status }) => status).join()).toBe(
    'proven,proven,proven,proven,unproven',
  );

  const [, link] = /in its dashboard:\n +(.*)/.exec(stdout);
  const signedIn = await fetch(link, { redirect: 'manual' });
  expect(signedIn.headers.get('location')).toBe(`/p/${id}/details`);
  const [, stop] = /To stop Bloom:\n +(.*)/.exec(stdout);
  await execa('sh', ['-c', stop], { cwd: bloom.cwd, env: bloom.env, extendEnv: false });
  await expect(fetch(link)).rejects.toThrow('fetch failed');
}, 900_000);
