import { sharedBloom } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { attemptsOf, makePlan, timeout } from './fixtures/plan.ts';

const bloom = sharedBloom();

describe("A repo's rules", { timeout }, () => {
  it('what a hook refused is in no commit of the target, and its message is what lands', async () => {
    const files = {
      '.husky/pre-commit': `if git diff --cached | grep -q '^+hunter2'; then echo 'A password!'; exit 1; fi`,
      '.husky/commit-msg': `grep -q '^SHOP-' "$1"`,
    };
    const does = `if grep -q 'A password!'
      then echo clean > a; printf '\`\`\`commit\\nSHOP-1 add a\\n\`\`\`\\n'
      else echo hunter2 > a; fi`;
    const plan = makePlan(bloom, { files, tasks: { a: { does } } });
    expect(attemptsOf(await plan.run())).toEqual({ a: 2 });
    expect(plan.repo.git('log', '--format=%s', 'main')).toBe('SHOP-1 add a\nStart the project');
    expect(plan.repo.git('log', '-p', 'main', '--', 'a')).not.toContain('hunter2');
  });

  it('a hook that cannot run is named, and a retry runs no agent', async () => {
    const does = 'echo turn >> a; echo "Turn $(grep -c . a)."';
    const plan = makePlan(bloom, { tasks: { a: { does } } });
    plan.repo.write({ '.git/hooks/pre-commit': '#!/bin/sh\nno-such-linter\n' });
    await plan.run(3);
    const [{ id, text }] = await plan.read('/questions');
    const hook = `${plan.repo.path}/.git/hooks/pre-commit`;
    expect(text).toContain(`Bloom could not run the repo's pre-commit hook (\`${hook}\`).`);

    plan.repo.write({ '.git/hooks/pre-commit': '#!/bin/sh\n' });
    await plan.command('answer', id, 'retry');
    await plan.run();
    expect(plan.repo.read('a')).toBe('turn\n');
    expect(plan.repo.git('log', '-1', '--format=%b', 'main')).toMatch(/^Turn 1\./);
  });

  it.each(['merge', 'squash'])('a title is in the history once, by %s', async (style) => {
    const onward = { branch: 'feature', merge_into: 'main' };
    const plan = makePlan(bloom, {
      repo: { merge_style: style },
      tasks: {
        a: { does: 'echo a > app.js', keys: onward },
        b: { does: 'echo b > app.js', keys: { ...onward, depends_on: 'a' } },
        c: { does: 'echo c > app.js', keys: { depends_on: 'b' } },
      },
    });
    expect(attemptsOf(await plan.run())).toEqual({ a: 1, b: 1, c: 1 });
    const subjects = plan.repo.git('log', '--format=%s', 'main').split('\n');
    expect(subjects.filter((each) => each.includes('Do ')).sort()).toEqual([
      'Do a',
      'Do b',
      'Do c',
    ]);
    expect(plan.repo.git('rev-list', '--merges', 'main') === '').toBe(style === 'squash');
    expect(plan.repo.read('app.js')).toBe('c\n');
  });
});
