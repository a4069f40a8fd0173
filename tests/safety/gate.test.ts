import { sharedBloom } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { attemptsOf, makePlan, timeout } from './fixtures/plan.ts';

const NPM_TOKEN = 'made-up-0123456789-for-this-test';

const bloom = sharedBloom({ env: { NPM_TOKEN } });

/** An agent that does one thing at first, and another once its prompt has these words. */
const when = (words, then, atFirst) => `if grep -q '${words}'; then ${then}; else ${atFirst}; fi`;

describe('The gate', { timeout }, () => {
  it('lands whole changes, with no secret and nothing that setup made', async () => {
    const leak = 'echo $NPM_TOKEN > key.js; bloom note $BLOOM_TASK_ID "$(cat .env)"';
    const source = 'mkdir lib; touch lib/util.js main.js';
    const plan = makePlan(bloom, {
      files: { 'app.js': '', '.gitignore': 'lib/\n.env\n' },
      repo: { setup: 'echo $NPM_TOKEN > .npmrc', grants: { env: ['NPM_TOKEN'] } },
      tasks: {
        leaky: { does: when('holds a secret', 'echo process.env > key.js', leak) },
        hidden: { does: when('lib/util.js', 'git add -f lib', source) },
      },
    });
    plan.repo.write({ '.env': 'STRIPE=from-the-env-file\n' });

    const tasks = await plan.run();
    expect(attemptsOf(tasks)).toEqual({ leaky: 2, hidden: 1 });
    expect(plan.filesAt('main')).toEqual([
      '.gitignore',
      'app.js',
      'key.js',
      'lib/util.js',
      'main.js',
    ]);
    expect(plan.repo.git('log', '--all', '--format=%h', '-S', NPM_TOKEN)).toBe('');
    const pasted = await bloom.run(['say', tasks.leaky.project, `Use ${NPM_TOKEN}`]);
    expect(pasted.stderr).toContain('holds a key or a token');
    expect(tasks.leaky.notes).toMatchObject([{ text: 'STRIPE=[redacted]' }]);
  });

  it('names the ignored files that agents get, and gives them no other', async () => {
    const plan = makePlan(bloom, {
      files: { '.gitignore': '.env*\n.dev.vars\n' },
      repo: { copy: ['.env*', '.dev.vars'] },
      tasks: { look: { does: 'echo .dev* .env* > seen' } },
    });
    plan.repo.write({ '.env': 'A=1', '.env.production': 'A=2', '.dev.vars': 'A=3' });
    const { stderr } = await bloom.run(['run', '--yes'], { cwd: plan.cwd });
    expect(stderr).toContain(
      'Workspaces of shop get a copy of .dev.vars, .env, and do not get .env.production.',
    );
    expect(plan.repo.read('seen')).toBe('.dev.vars .env\n');
  });

  it('lands a large file only at your word, and not a commit that you dropped meanwhile', async () => {
    const does = 'head -c 11000000 /dev/zero > model.bin';
    const plan = makePlan(bloom, { tasks: { train: { does } } });
    const dropped = plan.repo.commit({ 'password.txt': 'oops' });
    await plan.run(3);
    const [question] = await plan.command('questions');
    expect(question.text).toContain('model.bin (11 MB)');

    plan.repo.git('reset', '--hard', 'HEAD~');
    await plan.command('answer', question.id, 'accept');
    await plan.run();
    expect(plan.filesAt('main')).toEqual(['app.js', 'model.bin']);
    expect(plan.repo.git('rev-list', 'main')).not.toContain(dropped);
  });
});
