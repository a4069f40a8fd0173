import { once } from 'node:events';
import { createServer } from 'node:http';
import { describeWith, startBloom } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { attemptsOf, makePlan } from './fixtures/plan.ts';

async function aServer() {
  const heard = [];
  const server = createServer(({ url }, response) => (heard.push(url), response.end('ok')));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { heard, port, host: `localhost:${port}`, url: `http://127.0.0.1:${port}` };
}

const openQuestions = async (plan) =>
  (await plan.read('/questions')).filter(({ status }) => status === 'open');

const start = () => startBloom({ env: { BLOOM_SANDBOX: 'required' } });

describeWith('sandbox', "a workspace's network", () => {
  it('offers the grant for a test database, and remembers "always" for the next project', async () => {
    const [bloom, database] = await Promise.all([start(), aServer()]);
    const files = { 'test.js': `require('net').connect(${database.port}, '127.0.0.1').end()` };
    const tasks = { a: { does: 'echo a >> a.txt' } };
    const plan = makePlan(bloom, { tasks, files, verify: 'node test.js' });

    expect(attemptsOf(await plan.run(3))).toEqual({ a: 0 });
    const [question] = await openQuestions(plan);
    expect(question.text).toContain(`\`${database.host}\` (a server on this machine)`);
    await plan.command('answer', question.id, 'always');
    expect(attemptsOf(await plan.run())).toEqual({ a: 1 });
    expect(plan.repo.git('config', 'bloom.network')).toBe(database.host);

    plan.repo.write({
      'bloom.config.yaml': 'repos: [{ name: own, path: ., verify: node test.js }]',
    });
    const doctor = () => bloom.run(['doctor', '--repo', plan.repo.path]);
    expect((await doctor()).exitCode).toBe(0);
    plan.repo.git('config', '--unset', 'bloom.network');
    expect((await doctor()).stdout).toMatch(/its entry in [^]*name: "own"\s+grants:\s+network/);
    plan.repo.git('config', 'bloom.network', database.host);

    const next = makePlan(bloom, { tasks, verify: 'node test.js', repo: { path: plan.repo.path } });
    expect(attemptsOf(await next.run())).toEqual({ a: 1 });
  });

  it('asks nothing about a refusal that fails nothing, and tells the agent in its next turn', async () => {
    const bloom = await start();
    const does = [
      'curl -s http://tracker.invalid/ || true',
      'if grep -q "^- tracker.invalid"; then echo told > a.txt; else exit 1; fi',
    ].join('; ');
    const plan = makePlan(bloom, { tasks: { a: { does } }, verify: 'curl -s ads.invalid; true' });

    expect(attemptsOf(await plan.run())).toEqual({ a: 2 });
    expect(await plan.read('/questions')).toEqual([]);
    const { stdout } = await bloom.run(['logs', 'a'], { cwd: plan.cwd });
    expect(stdout).toContain('refused a connection to tracker.invalid');
  });

  it('opens a host that an agent asks for, to its task alone', async () => {
    const [bloom, server] = await Promise.all([start(), aServer()]);
    const plan = makePlan(bloom, {
      tasks: {
        a: {
          does: `curl -sf ${server.url}/a > a.txt || bloom ask engineer "Its schema" --hosts ${server.host}`,
        },
        b: { does: `curl -sf ${server.url}/b || echo closed > b.txt`, keys: { depends_on: ['a'] } },
      },
    });

    await plan.run(3);
    expect(server.heard).toEqual([]);
    await plan.command('answer', (await openQuestions(plan))[0].id, 'once');
    expect(attemptsOf(await plan.run())).toEqual({ a: 1, b: 1 });
    expect(server.heard).toEqual(['/a']);
  });

  it("gives an agent Bloom's routes for agents, and no other", async () => {
    const bloom = await start();
    const status = (path, token = '$BLOOM_TOKEN') =>
      `curl -s -o /dev/null -w '%{http_code} ' -H "Authorization: Bearer ${token}" $BLOOM_URL${path}`;
    const tries = [
      status('/api/projects/$BLOOM_PROJECT/tasks'),
      status('/healthz'),
      status('/api/projects'),
    ];
    const plan = makePlan(bloom, { tasks: { a: { does: `{ ${tries.join('; ')}; } > seen` } } });

    await plan.run();
    expect(plan.repo.git('show', 'main:seen').trim()).toBe('200 403 403');
  });
});

describeWith('bwrap', "a workspace's network on Linux", () => {
  it('runs suites that bind one port side by side', async () => {
    const bloom = await start();
    // Each holds the port until the other has it too. The base has neither file.
    const test = `require('net').createServer().listen(8123, '127.0.0.1', () => console.log('up'))`;
    const verify = `[ -e a.txt -o -e b.txt ] || exit 0; node -e "${test}" | { read up || exit 1; for it in *.txt; do signal $it; done; await a.txt; await b.txt; touch /tmp/passed; } & until [ -e /tmp/passed ]; do kill -0 $! || exit 1; sleep 0.1; done`;
    const tasks = { a: { does: 'echo a > a.txt' }, b: { does: 'echo b > b.txt' } };

    expect(attemptsOf(await makePlan(bloom, { tasks, verify }).run())).toEqual({ a: 1, b: 1 });
  });
});
