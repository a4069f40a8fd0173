import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { request } from '@bloom/event-log';
import { bloomHome, startNats } from '@bloom/testing';
import { expect, it } from 'vitest';
import { envelope } from '../../libs/event-log/src/fixtures/notebook.ts';
import { freePort } from '../github/fixtures/team.ts';
import { samplesIn, total } from './fixtures/prometheus.ts';
import { startReceiver } from './fixtures/receiver.ts';

/** Says, as the process ends, which of OpenTelemetry's packages it loaded. */
const WITNESS = `process.on('exit', () => {
  const loaded = Object.keys(require.cache).join().match(/@opentelemetry.[\\w-]+/g) ?? [];
  console.error(JSON.stringify({ loaded: [...new Set(loaded)] }));
});`;

function serve(service, nats, env = {}) {
  const bloom = bloomHome({ env: { BLOOM_NATS_URL: nats.url } });
  const witness = join(bloom.cwd, 'witness.cjs');
  writeFileSync(witness, WITNESS);
  const child = bloom.run(['serve', service], {
    env: { NODE_OPTIONS: `--require ${JSON.stringify(witness)}`, ...env },
  });
  const lines = [];
  const stderr = createInterface({ input: child.stderr });
  stderr.on('line', (line) => line.startsWith('{') && lines.push(JSON.parse(line)));
  async function logged(field) {
    await expect.poll(() => lines.some((line) => field in line)).toBe(true);
    return lines.find((line) => field in line)[field];
  }
  const get = async (path) => fetch(`http://127.0.0.1:${await logged('operationsPort')}${path}`);
  return {
    get,
    logged,
    said: () => lines.map(({ msg }) => msg),
    obstacles: async () => (await (await get('/readyz')).json()).reasons ?? [],
    metrics: async () => samplesIn(await (await get('/metrics')).text()),
    ended: () => child,
    async stop() {
      child.kill('SIGTERM');
      const [{ exitCode }] = await Promise.all([child, once(stderr, 'close')]);
      return exitCode;
    },
  };
}

it('is alive without NATS and ready only with it, and reports no gauge that it cannot read', async () => {
  const nats = await startNats();
  await nats.kill();
  const orchestrator = serve('orchestrator', nats, { BLOOM_OPERATIONS_PORT: '0' });
  const { get, obstacles, metrics } = orchestrator;
  const statuses = () =>
    Promise.all(['/healthz', '/readyz'].map(async (path) => (await get(path)).status));
  expect(await statuses()).toEqual([200, 503]);
  expect(await obstacles()).toEqual(['orchestrator: starting, or waiting for NATS']);

  await nats.start();
  await expect.poll(statuses).toEqual([200, 200]);
  const log = await nats.connect();
  await log.streams.publish('in.0.project.abc123', 'not JSON');
  await expect.poll(async () => total(await metrics(), 'bloom_dead_letters')).toBe(1);

  // A worker that has been and gone leaves its jobs waiting.
  const gone = {
    durable_name: 'turn-host-1',
    filter_subject: 'job.turn.host-1',
    ack_policy: 'explicit',
  };
  await log.manager.consumers.add('JOBS', gone);
  for (const job of ['1', '2']) await log.streams.publish(gone.filter_subject, job);
  await expect.poll(metrics).toContainEqual({
    name: 'bloom_consumer_lag',
    labels: { stream: 'JOBS', consumer: 'turn' },
    value: 2,
  });

  const taken = serve('notifier', nats, {
    BLOOM_OPERATIONS_PORT: String(await orchestrator.logged('operationsPort')),
  });
  expect(await taken.ended()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Give each process its own BLOOM_OPERATIONS_PORT'),
  });

  await nats.kill();
  await expect.poll(obstacles).toEqual(['orchestrator: NATS is away']);
  expect(await statuses()).toEqual([200, 503]);
  const left = await metrics();
  expect(left.map(({ name }) => name)).not.toContain('bloom_dead_letters');
  expect(left).toContainEqual({
    name: 'bloom_ready',
    labels: { bloom_service: 'orchestrator' },
    value: 0,
  });
  expect((await get('/api/projects')).status).toBe(404);
});

it('is alive without the database, and says why it is not ready', async () => {
  const { get, obstacles } = serve('projection', await startNats(), {
    BLOOM_OPERATIONS_PORT: '0',
    BLOOM_DATABASE_URL: `postgres://bloom:correct-horse@127.0.0.1:${await freePort()}/bloom`,
  });
  await expect.poll(obstacles).toEqual([expect.stringMatching(/^projection: .*ECONNREFUSED/)]);
  expect((await get('/healthz')).status).toBe(200);
});

it('loads nothing of OpenTelemetry unless it is asked to', async () => {
  const { said, stop, logged } = serve('agent-runner', await startNats());
  await expect.poll(said).toContain('Started');
  await stop();
  expect(await logged('loaded')).toEqual([]);
});

it('works on, and stops in good order, while the collector hangs', async () => {
  const [nats, collector] = await Promise.all([startNats(), startReceiver()]);
  collector.stall();
  const { said, stop, logged } = serve('orchestrator', nats, {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_TIMEOUT: '500',
    OTEL_BSP_SCHEDULE_DELAY: '20',
    OTEL_METRIC_EXPORT_INTERVAL: '500',
  });
  const log = await nats.connect();
  const bind = (project) => {
    const data = { project, name: 'acme/shop' };
    return request(log, envelope(project, 'BindProject', data, 'binding.shop'), 120_000);
  };
  const complaints = () => said().filter((line) => /Could not export/.test(line));
  expect(await bind('abc123')).toHaveProperty('position');
  await expect.poll(complaints).toHaveLength(1);
  collector.stop();
  expect(await bind('def456')).toHaveProperty('position');

  expect(await stop()).toBe(0);
  expect(complaints()).toHaveLength(1);
  expect(await logged('loaded')).toContain('@opentelemetry/sdk-metrics');
});
