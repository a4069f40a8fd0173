import { join } from 'node:path';
import { describeWith, makeRepo, repoAt, scratchFolder, sharedBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { attemptsOf, makePlan, timeout } from '../safety/fixtures/plan.ts';

const bloom = sharedBloom({ env: { BLOOM_SANDBOX: 'required' } });

describeWith('sandbox', 'the preflight', () => {
  it('offers the grant that mends a base, and the next run keeps it', { timeout }, async () => {
    const outside = repoAt(scratchFolder());
    outside.write({ rates: '' });
    const plan = makePlan(bloom, {
      verify: `cat ${join(outside.path, 'rates')}`,
      tasks: { a: { does: 'touch a' } },
    });
    expect(attemptsOf(await plan.run(3))).toEqual({ a: 0 });
    const [{ id, text }] = await plan.read('/questions');
    expect(text).toContain("which Bloom's sandbox hides");
    await plan.command('answer', id, 'apply');
    expect(attemptsOf(await plan.run())).toEqual({ a: 1 });
    expect((await plan.command('config', 'apply')).kept).toEqual([
      expect.stringContaining('grants.read'),
    ]);
  });

  it('lets an agent read the whole log of its failure', { timeout }, async () => {
    const plan = makePlan(bloom, {
      verify: "! test -e broken || { seq -f 'line %g' 5000; false; }",
      tasks: {
        a: {
          does: [
            'log=$(grep -o "log-[0-9a-f]\\{12\\}" || :)',
            'if [ -z "$log" ]; then touch broken; else rm broken; bloom logs $log | wc -l > lines; fi',
          ].join('; '),
        },
      },
    });
    expect(attemptsOf(await plan.run())).toEqual({ a: 2 });
    expect(plan.repo.read('lines').trim()).toBe('5000');
  });

  it('runs alone in `bloom doctor --repo`, and makes no project', { timeout }, async () => {
    const before = await bloom.json(['projects']);
    const repo = makeRepo({ Makefile: 'test:\n\t@test -e mended\n' });
    const doctor = async () => {
      const { exitCode, stdout } = await bloom.run(['doctor', '--repo', repo.path, '--json']);
      return { exitCode, verify: JSON.parse(stdout).checks.find(({ name }) => name === 'verify') };
    };
    expect(await doctor()).toMatchObject({
      exitCode: 1,
      verify: { status: 'problem', detail: expect.stringMatching(/`make test` \(not configured/) },
    });
    repo.write({
      'bloom.config.yaml':
        'repos: [{ name: shop, path: ., setup: touch mended, verify: test -e mended }]',
    });
    expect(await doctor()).toMatchObject({
      exitCode: 0,
      verify: { detail: '`test -e mended` passes.' },
    });
    expect(await bloom.json(['projects'])).toEqual(before);
  });
});
