import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { identify, isRunning } from '@bloom/sandbox';
import { bloomHome, startBloom } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';

const natsOf = ({ home }) => JSON.parse(readFileSync(join(home, 'nats/process.json'), 'utf8'));
const fake = { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' };

it('starts one Bloom for commands that need it at once, and keeps none of their choices', async () => {
  const bloom = bloomHome();
  const runs = await Promise.all([1, 2, 3].map(() => bloom.ok(['projects'], { env: fake })));
  expect(runs.map(({ stderr }) => stderr).join()).toContain('Starting Bloom in the background');
  const lines = bloom.logs().trim().split('\n').map(JSON.parse);
  expect(lines.filter(({ msg }) => msg === 'Bloom is up')).toHaveLength(1);
  expect(statSync(join(bloom.home, 'server.json')).mode & 0o777).toBe(0o600);

  const unfaked = await bloom.run(['new', 'a real project']);
  expect([unfaked.exitCode, unfaked.stderr]).toEqual([1, expect.stringContaining('no model')]);

  const { url, pid } = bloom.server();
  expect(await bloom.json(['up', '--detach'])).toEqual({ url, pid, started: false });
  const second = await bloom.run(['up']);
  expect([second.exitCode, second.stderr]).toEqual([1, expect.stringContaining(`pid ${pid}`)]);

  const { checks } = await bloom.json(['doctor']);
  expect(checks).toContainEqual({ name: 'dead letters', status: 'ok', detail: 'None.' });

  const processes = [identify(pid), natsOf(bloom).process];
  expect(await bloom.json(['down'])).toEqual({ stopped: true });
  expect(processes.filter(isRunning)).toEqual([]);
  expect(existsSync(join(bloom.home, 'server.json'))).toBe(false);
  expect(await bloom.json(['down'])).toEqual({ stopped: false });
});

it('leaves no nats-server after a SIGKILL, and keeps the token', async () => {
  const bloom = await startBloom();
  const [before, nats] = [bloom.server(), natsOf(bloom)];
  const killed = identify(before.pid);
  process.kill(before.pid, 'SIGKILL');
  await expect.poll(() => isRunning(killed)).toBe(false);
  await expect.poll(() => isRunning(nats.process)).toBe(false);

  const foreground = bloom.run(['up', '--json']);
  const [said] = await once(foreground.stdout, 'data');
  expect(JSON.parse(said).pid).toBe(foreground.pid);
  expect(bloom.server().token).toBe(before.token);

  const second = natsOf(bloom);
  foreground.kill('SIGINT');
  const { exitCode, stderr } = await foreground;
  expect(exitCode).toBe(0);
  expect(isRunning(second.process)).toBe(false);
  expect(JSON.parse(stderr.split('\n').at(-1)).msg).toBe('Stopped');
});

it('names a port that is taken, and leaves nothing running', async () => {
  const squatter = createServer().listen(0, '127.0.0.1');
  await once(squatter, 'listening');
  onTestFinished(() => void squatter.close());
  const { port } = squatter.address();
  const bloom = bloomHome();

  const { exitCode, stderr } = await bloom.run(['up', '--detach', '--port', `${port}`]);
  expect(exitCode).toBe(1);
  expect(stderr).toContain(`Port ${port} of 127.0.0.1 is taken`);
  expect(existsSync(join(bloom.home, 'nats/process.json'))).toBe(false);
});

it.each([
  [['up', '--port', 'many'], /--port takes a number/],
  [['serve', 'ingress'], /Set BLOOM_NATS_URL/],
  [['serve', 'everything'], /Allowed choices/],
  [['new', '  '], /Write something/],
  [['new', 'an idea', '--graph', 'missing.json'], /there is no missing.json/],
  [['frobnicate'], /unknown command/],
])('refuses %j with status 2, as JSON, and starts nothing', async (args, message) => {
  const bloom = bloomHome();
  const { exitCode, stdout } = await bloom.run([...args, '--json']);
  expect(exitCode).toBe(2);
  expect(JSON.parse(stdout).error.message).toMatch(message);
  expect(existsSync(join(bloom.home, 'lock'))).toBe(false);
});

it('has a doctor who reports every problem at once, and who pays', async () => {
  const key = 'not-a-real-key';
  const bloom = bloomHome({ env: { BLOOM_NATS_SERVER: '/no/such', ANTHROPIC_API_KEY: key } });
  writeFileSync(join(bloom.cwd, 'bloom.config.yaml'), 'max_agents: plenty\n');
  const { exitCode, stdout } = await bloom.run(['doctor', '--json']);
  const checks = Object.fromEntries(JSON.parse(stdout).checks.map((one) => [one.name, one]));

  expect(exitCode).toBe(1);
  const problems = Object.keys(checks).filter((name) => checks[name].status === 'problem');
  expect(problems).toEqual(['nats-server', 'config']);
  expect(checks.model.detail).toContain('through anthropic');
  expect(checks['claude-code'].detail).toContain('The API key pays');
  expect(stdout).not.toContain(key);
});

it('starts nothing with an unknown skill, and the doctor names it and the missing surfaces', async () => {
  const surfaces = { BLOOM_DESIGN_SURFACES: 'ux_preview,asset_render', BLOOM_BLENDER: 'no-such' };
  const bloom = bloomHome({ env: { BLOOM_AGENT_SKILLS: 'juggling', ...surfaces } });
  const { exitCode, stderr } = await bloom.run(['up', '--detach']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('no skill "juggling"')]);
  expect(existsSync(join(bloom.home, 'nats'))).toBe(false);

  const { checks } = JSON.parse((await bloom.run(['doctor', '--json'])).stdout);
  const statuses = Object.fromEntries(checks.map(({ name, status }) => [name, status]));
  expect(statuses).toMatchObject({ skills: 'problem', figma: 'warning', blender: 'warning' });
});

it("has the doctor name an agent's missing program", async () => {
  const bloom = bloomHome();
  const agents = 'agents:\n  here: { command: [sh] }\n  gone: { acp: [no-such-agent] }\n';
  writeFileSync(join(bloom.cwd, 'bloom.config.yaml'), agents);
  const { checks } = await bloom.json(['doctor']);
  expect(checks.find(({ name }) => name === 'agents')).toMatchObject({
    status: 'warning',
    detail: expect.stringMatching(/^gone: .*no-such-agent.*$/),
  });
});
