import { bloomHome, makeRepo, repoAt, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { timeout } from '../safety/fixtures/plan.ts';

const AGENTS = { absent: { command: ['no-such-program'] }, mine: { command: ['touch', 'made'] } };

/** A root with one repo and a plan of one task, and a Bloom whose own shell chose nothing. */
async function machine(settings) {
  const bloom = bloomHome();
  await bloom.ok(['projects']);
  const repo = makeRepo({ 'app.js': '' });
  const root = repoAt(scratchFolder());
  const repos = [{ name: 'shop', path: repo.path }];
  const configure = (more) =>
    root.write({ 'bloom.config.yaml': stringify({ repos, agents: AGENTS, ...settings, ...more }) });
  configure();
  root.write({ 'tasks.yaml': 'tasks: [{ id: a, title: Do a, repo: shop }]' });
  const run = (args, env) => bloom.run(args, { cwd: root.path, env });
  const json = (args, env) => bloom.json(args, { cwd: root.path, env });
  return { repo, configure, run, json };
}

it("applies a plan's files, and no variable of the shell that asks", { timeout }, async () => {
  const { configure, run, json } = await machine({ default_agent: 'mine', provider: 'anthropic' });
  const simulated = { BLOOM_ENGINEER: 'simulator', BLOOM_LLM_PROVIDER: 'fake' };
  const { id } = await json(['run', '--yes'], simulated);

  configure({ max_agents: 2 });
  expect((await json(['config', 'apply'])).changed).toEqual(['max_agents: 2']);
  const other = { BLOOM_ENGINEER: 'codex', BLOOM_LLM_MODEL: 'another' };
  expect((await json(['config', 'apply'], other)).changed).toEqual([]);
  expect((await json(['config', '--project', id])).settings).toMatchObject({
    default_agent: 'simulator',
    provider: 'fake',
  });

  // What no variable chose follows the files.
  configure({ model: 'newer', max_agents: 2 });
  expect((await json(['config', 'apply'])).changed).toEqual(['model: fake/newer']);
  expect((await run(['run'], simulated)).stderr).not.toContain('untested');
});

it('takes the config that doctor suggests, as it is printed', { timeout }, async () => {
  const bloom = bloomHome();
  const repo = makeRepo({ Makefile: 'test:\n\t@true\n' });
  const verdict = async () => {
    const { checks } = await bloom.json(['doctor', '--repo', repo.path]);
    return checks.find(({ name }) => name === 'verify').detail;
  };
  const guess = await verdict();
  expect(guess).toContain('`bloom run` uses it only once it is configured');
  repo.write({ 'bloom.config.yaml': guess.split('bloom.config.yaml:\n')[1] });
  expect(await verdict()).toBe('`make test` passes.');
});

it('checks the agent that a run will use, and warns of no verify', { timeout }, async () => {
  const { repo, configure, run, json } = await machine({ default_agent: 'absent', review: 'none' });
  const refused = { exitCode: 1, stderr: expect.stringContaining('no-such-program') };
  expect(await run(['run', '--yes'])).toMatchObject(refused);

  // A key at the top of the file is no repo's.
  configure({ verify: 'false' });
  expect((await run(['run', '--yes'])).stderr).toMatch(
    /^\S+bloom.config.yaml:\d+:1: warning: The key "verify" is unknown.* under "repos:"/m,
  );

  await json(['config', 'set', 'default_agent', 'mine']);
  expect(await run(['run', '--yes'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/shop has no verify.*untested.*`bloom config set verify /),
  });
  expect(repo.git('ls-tree', '--name-only', 'main')).toContain('made');
});
