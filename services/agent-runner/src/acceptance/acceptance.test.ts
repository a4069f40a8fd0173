import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TESTER_LOG } from '@bloom/contracts';
import { getBlob, putBlob } from '@bloom/event-log';
import { scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { shellAgent, startRunner, withAndWithoutSandbox } from '../fixtures/runner.ts';

const SECRET = 'sk-ant-api03-made-up-for-a-test-0123456789';

/** A repo in which the project has added `feature.txt`, with an engineer's account in its commit. */
async function givenFeature(sandbox, { setup = undefined, ...options } = {}) {
  const runner = await startRunner({ sandbox, ...options });
  const { checkout, log } = runner;
  const began = checkout.git('rev-parse', 'HEAD');
  const head = checkout.commit({ 'feature.txt': 'new\n' }, 'Add it\n\nI tested it all.');
  const code = {
    repo: { ...runner.repo, setup },
    ...{ branch: 'main', base: 'main', setupMinutes: 5 },
    start: { commit: head, parent: true },
  };
  const checkOf = async ([name, script], more = {}) => ({
    ...{ id: name, name: `${name}.sh`, stays: false, by: 'tester', byOwner: false },
    ...{ requirement: 'R1', isNew: true, ...more },
    content: await putBlob(log, 'project.abc123', `#!/bin/sh\n${script}\n`),
  });
  async function run(scripts, { check = {}, ...input } = {}) {
    const checks = await Promise.all(Object.entries(scripts).map((each) => checkOf(each, check)));
    const result = await runner.job('RunChecks', { ...code, checks, ...input });
    const byName = Object.fromEntries(result.runs.map((each) => [each.check, each]));
    const outcomes = Object.fromEntries(
      result.runs.map(({ check, before, now }) => [
        check,
        `${before?.outcome} then, ${now.outcome} now`,
      ]),
    );
    return { ...result, ...byName, outcomes };
  }
  return { ...runner, began, head, code, run, checkOf };
}

withAndWithoutSandbox('checks', (sandbox) => {
  it('run on the head and where the project began, each in a checkout as setup left it', async () => {
    const desk = scratchFolder();
    const { run, began, head } = await givenFeature(sandbox, {
      setup: `echo made > made.txt; echo kept > ~/made; echo ran >> ${desk}/setups`,
      grants: { env: [], read: [], write: [desk] },
    });
    const clean =
      'test -f made.txt -a -f ~/made -a ! -e litter -a ! -e ~/litter && grep -qx one app.txt';
    const result = await run({
      litters: `${clean} && touch litter ~/litter && rm made.txt && echo two > app.txt`,
      clean,
      feature: 'test -f feature.txt || { echo "no feature"; exit 3; }',
      flickers: `if [ -e ${desk}/flag ]; then rm ${desk}/flag; exit 1; fi; touch ${desk}/flag`,
      leavesServer: 'sleep 600 & echo started',
    });

    expect(result.outcomes).toEqual({
      litters: 'passed then, passed now',
      clean: 'passed then, passed now',
      feature: 'failed then, passed now',
      flickers: 'flaky then, flaky now',
      leavesServer: 'passed then, passed now',
    });
    expect(result.feature.before).toMatchObject({
      commit: began,
      output: 'no feature\nThe check exited with status 3.',
      addedLines: 1,
    });
    expect(result.commit).toBe(head);
    expect(readFileSync(join(desk, 'setups'), 'utf8')).toBe('ran\nran\n');
  });

  it('keep what they leave as evidence, but no secret and no file that a link leads to', async () => {
    const outside = join(scratchFolder(), 'private.txt');
    writeFileSync(outside, 'private');
    const { run, log } = await givenFeature(sandbox, { env: { ANTHROPIC_API_KEY: SECRET } });
    const { leaves, floods } = await run(
      {
        leaves: `cd "$BLOOM_EVIDENCE"; mkdir logs; echo "key ${SECRET}" | tee logs/server.log
          printf '\\377 ${SECRET}' > core; ln -s ${outside} link; ln -s ${join(outside, '..')} folder; mkfifo pipe`,
        floods: 'for n in $(seq 30); do echo $n > "$BLOOM_EVIDENCE/$n"; done',
      },
      { check: { isNew: false } },
    );

    expect(leaves.before).toBeUndefined();
    expect(leaves.now.files.map(({ name }) => name)).toEqual(['logs/server.log']);
    const kept = String(await getBlob(log, leaves.now.files[0].content));
    expect([kept, leaves.now.output].map((text) => text.includes(SECRET))).toEqual([false, false]);
    expect(leaves.now.output).toContain('core was not kept, as it holds a secret.');
    expect(floods.now.files).toHaveLength(20);
    expect(floods.now.output).toContain('Some of its files were not kept');
  });

  it('are not compared with code that cannot be set up, where any check would fail', async () => {
    const { run, code } = await givenFeature(sandbox, { setup: 'cat feature.txt' });
    const result = await run({ any: 'true' });
    expect(result.outcomes).toEqual({ any: 'undefined then, passed now' });
    expect(result.notCompared).toMatch(/^setup fails there: .*feature\.txt/);

    const lost = await run({ any: 'true' }, { start: { commit: 'f'.repeat(40), parent: true } });
    expect(lost.notCompared).toBe('The repo does not have the commit where the project began.');
    await expect(
      run({ any: 'true' }, { repo: { ...code.repo, setup: 'exit 1' } }),
    ).rejects.toMatchObject({
      failure: { kind: 'environment', message: expect.stringContaining('setup fails on main') },
    });
  });

  it('fail at their time limit, and need no setup on a repo that had no code', async () => {
    const { run } = await givenFeature(sandbox, {
      files: { 'README.md': 'Soon.\n' },
      setup: 'cat feature.txt',
    });
    const result = await run({ hangs: 'test -f feature.txt && sleep 600' }, { setupMinutes: 0.05 });
    expect(result.outcomes).toEqual({ hangs: 'failed then, failed now' });
    expect(result.hangs.now.output).toContain('ran past its time limit');
  });

  it("are written in a checkout that has both trees, no engineer's words, and no way back", async () => {
    const runner = await givenFeature(sandbox, { setup: 'echo made > made.txt' });
    const { checkout, head, code } = runner;
    checkout.git('tag', 'v1', 'HEAD^');
    checkout.git('tag', 'v2');
    const old = {
      ...(await runner.checkOf(['old', 'echo "the old check"'])),
      problem: 'It is flaky.',
    };
    const brief = {
      ...{ role: 'tester', project: 'Shop', idea: 'Add it', guidance: '' },
      prd: {
        ...{ title: 'It', summary: 'It is there.', goals: [], nonGoals: [], assumptions: [] },
        requirements: [{ id: 'R1', text: 'There is a feature.', observe: 'Read feature.txt.' }],
      },
      requirements: [{ id: 'R1', checks: [old] }],
    };
    const script = `echo "$BLOOM_ROLE \${BLOOM_TASK_ID-none}"; cat made.txt; ~/checks/R1/old.sh
      git log --all --reflog --format=%B | grep . | sort -u; git diff --name-only before-the-project HEAD
      echo mended > feature.txt; git commit -qam 'Mend it'`;
    const result = await runner.turnAt({ kind: 'checkout', ...code }, shellAgent(script), {
      brief,
    });

    expect(result).toMatchObject({ outcome: 'finished', work: null });
    const first = checkout.git('log', '-1', '--format=%s', 'v1');
    expect(result.summary.trim().split('\n')).toEqual([
      ...['tester none', 'made', 'the old check'],
      ...['As it is now', 'Before the project', first].sort(),
      'feature.txt',
    ]);
    expect(checkout.git('for-each-ref', '--format=%(objectname)', 'refs/heads')).toBe(head);
    const { text: prompt } = (await runner.entries(TESTER_LOG)).find(
      ({ kind }) => kind === 'prompt',
    );
    expect(prompt).toContain('R1: There is a feature.\n  To see it: Read feature.txt.');
    expect(prompt).toMatch(/checks\/R1\/old\.sh\n {2}It is flaky\./);
  });
});
