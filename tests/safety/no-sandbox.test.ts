import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import {
  bloomHome,
  describeWith,
  inTerminal,
  makeRepo,
  repoAt,
  scratchFolder,
} from '@bloom/testing';
import { expect, it } from 'vitest';
import { eventually, makePlan, timeout } from './fixtures/plan.ts';

const REFUSAL = /There is no sandbox[^]*bwrap: [^]*bloom sandbox allow-unconfined/;
const QUESTION = /from now on\? \[y\/N\]$/;
const tasks = { note: { does: 'echo ran > ran.txt' } };

async function doctorOn(bloom) {
  const { checks } = JSON.parse((await bloom.run(['doctor', '--json'])).stdout);
  return checks.find(({ name }) => name === 'sandbox');
}

describeWith('bwrap', 'Where user namespaces are forbidden', (bubblewrap) => {
  /** Its `bwrap` is the real one, which the kernel refuses as it does in a container. */
  function bloomWithNoSandbox(env = {}) {
    const bin = repoAt(scratchFolder());
    const walls = '--unshare-user --uid 1000 --disable-userns --cap-drop ALL --dev-bind / /';
    bin.write({ bwrap: `#!/bin/sh\nexec ${bubblewrap} ${walls} -- ${bubblewrap} "$@"\n` });
    const PATH = bin.path + delimiter + process.env.PATH;
    return bloomHome({ env: { PATH, BLOOM_SANDBOX: 'auto', ...env } });
  }

  it('starts no agent, even with --yes, but while the owner allows it', { timeout }, async () => {
    const bloom = bloomWithNoSandbox();
    const plan = makePlan(bloom, { tasks });
    const refused = { exitCode: 1, stderr: expect.stringMatching(REFUSAL) };
    expect(await bloom.run(['run', '--yes'], { cwd: plan.cwd })).toMatchObject(refused);
    expect(await plan.command('list')).toMatchObject([{ id: 'note', attempts: 0 }]);
    expect(await doctorOn(bloom)).toMatchObject({ status: 'problem', detail: refused.stderr });

    const remote = { env: { BLOOM_URL: bloom.server().url } };
    expect((await bloom.run(['sandbox', 'allow-unconfined'], remote)).exitCode).toBe(2);
    expect(await bloom.json(['sandbox', 'allow-unconfined'])).toEqual({ unconfined: true });
    await bloom.ok(['down']);
    await plan.run();
    expect(plan.filesAt('main')).toContain('ran.txt');
    expect(await doctorOn(bloom)).toMatchObject({
      status: 'warning',
      detail: expect.stringMatching(/run unconfined.*forbid-unconfined/),
    });

    await bloom.ok(['sandbox', 'forbid-unconfined']);
    const { cwd } = makePlan(bloom, { tasks });
    expect(await bloom.run(['run', '--yes'], { cwd })).toMatchObject(refused);
  });

  it('runs the demo unasked, and nothing else in its name', { timeout }, async () => {
    const bloom = bloomWithNoSandbox({ BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' });
    const { stdout, stderr } = await bloom.ok(['demo', '--json']);
    expect(stderr).toContain('There is no sandbox here. The demo needs none');
    expect(stderr).not.toMatch(REFUSAL);
    const { id, repos } = JSON.parse(stdout);
    expect((await bloom.json(['report', id])).headline).toBe('5 of 5 requirements proven');
    expect((await bloom.run(['new', 'a shop', '--yes'])).stderr).toMatch(REFUSAL);

    const ran = join(scratchFolder(), 'ran');
    const test = `import fs from 'node:fs'; fs.writeFileSync(${JSON.stringify(ran)}, '');`;
    repoAt(repos[0].path).commit({ 'test/other.test.js': test });
    await bloom.ok(['say', id, 'change R5 to A README names the licence']);
    expect((await bloom.run(['approve', id, '--wait'])).exitCode).toBe(3);
    expect((await bloom.json(['questions']))[0].text).toMatch(REFUSAL);
    expect(existsSync(ran)).toBe(false);
  });

  describeWith('tmux', 'at a terminal', () => {
    it('asks once, takes Enter for a no, and does not ask with --yes', { timeout }, async () => {
      const bloom = bloomWithNoSandbox();
      const plan = makePlan(bloom, { tasks });
      const run = (...more) => inTerminal({ ...bloom, cwd: plan.cwd }, 'run', ...more);

      const unasked = await run('--yes');
      await eventually(unasked.screen).toMatch(/allow-unconfined\nexit 1$/);

      const declined = await run();
      await eventually(declined.screen).toMatch(QUESTION);
      expect(await declined.screen()).toMatch(REFUSAL);
      await declined.tmux('send-keys', 'Enter');
      await eventually(declined.screen).toMatch(/Nothing was started\.\nexit 1$/);

      const agreed = await run();
      await eventually(agreed.screen).toMatch(QUESTION);
      await agreed.tmux('send-keys', 'y', 'Enter');
      await eventually(agreed.screen).toMatch(/Go on\? \[y\/N\]$/);
      await agreed.tmux('send-keys', 'y', 'Enter');
      await eventually(agreed.screen).toMatch(/exit 0$/);
      expect(plan.filesAt('main')).toContain('ran.txt');

      const later = await inTerminal(bloom, 'doctor', '--repo', plan.repo.path);
      await eventually(later.screen).toMatch(/There is none[^]*exit 0$/);
    });

    it('asks before a preflight', { timeout }, async () => {
      const { path } = makeRepo();
      const { screen } = await inTerminal(bloomWithNoSandbox(), 'doctor', '--repo', path);
      await eventually(screen).toMatch(QUESTION);
    });
  });
});

describeWith('bwrap', 'With a bubblewrap that is too old', () => {
  describeWith('apt-get', 'on Debian and Ubuntu', () => {
    it('Bloom fetches another, and confines agents with it', { timeout }, async () => {
      const bin = repoAt(scratchFolder());
      bin.write({ bwrap: '#!/bin/sh\necho bubblewrap 0.6.1\n' });
      for (const name of readdirSync('/usr/bin').filter((each) => each !== 'bwrap')) {
        symlinkSync(join('/usr/bin', name), join(bin.path, name));
      }
      const bloom = bloomHome({ env: { PATH: bin.path, BLOOM_SANDBOX: 'auto' } });
      expect((await doctorOn(bloom)).detail).toContain('when it next starts');

      expect((await bloom.ok(['up', '--detach'])).stderr).toContain('Unpacking the bubblewrap');
      const does = `test ! -e ${bloom.home}/server.json; touch confined`;
      const plan = makePlan(bloom, { tasks: { look: { does } } });
      await plan.run();
      expect(plan.filesAt('main')).toContain('confined');
      expect(await doctorOn(bloom)).toMatchObject({
        status: 'ok',
        detail: expect.stringContaining(join(bloom.home, 'programs', 'bwrap')),
      });
    });
  });
});
