import {
  jobOf,
  scriptProductOwner,
  SERVICES,
  startMessagesServer,
  startServices,
  startTelegram,
} from '@bloom/testing';
import { expect, it } from 'vitest';
import { configure, freePort, modelAt, startShop, until } from '../github/fixtures/team.ts';
import { alerts, namesIn, panelQueries, samplesIn, total } from './fixtures/prometheus.ts';
import { startReceiver } from './fixtures/receiver.ts';

// The services, NATS and git are real. GitHub, Telegram and the model's API are stand-ins.

const WORDS = 'marmalade';
const SECRET = 'a secret of the test';

const linesOf = (bloom) => (bloom.logs().match(/^\{.*\}$/gm) ?? []).map((it) => JSON.parse(it));

/** The operations port of the service's latest process. */
function operationsOf(bloom, service) {
  const lines = linesOf(bloom);
  const { pid } = lines.findLast((it) => it.service === service && it.msg === 'Started');
  const { operationsPort } = lines.find((it) => it.pid === pid && it.operationsPort);
  return `http://127.0.0.1:${operationsPort}`;
}

const scrape = async (bloom, service) =>
  samplesIn(await (await fetch(`${operationsOf(bloom, service)}/metrics`)).text());

it('follows a webhook through six services to the model and the merge', async () => {
  const receiver = await startReceiver();
  const { github, repo, env, pullOf } = await startShop();
  const owner = scriptProductOwner({ plan: { prices: {} }, verify: 'true' });
  let troubled = false;
  const model = await startMessagesServer((request) => {
    if (!troubled || jobOf(request) !== 'ReviewChange') return owner(request);
    troubled = false;
    return { status: 500, error: `No ${WORDS} today.` };
  });
  const telegram = await startTelegram();
  const port = await freePort();
  const bloom = await startServices({
    env: {
      ...env,
      ...modelAt(model),
      ...telegram.env,
      BLOOM_TELEGRAM_ALLOWED_USERS: '11',
      BLOOM_PORT: port,
      BLOOM_PUBLIC_URL: `http://127.0.0.1:${port}/`,
      BLOOM_GITHUB_WEBHOOK_SECRET: SECRET,
      BLOOM_SCHEDULER_INTERVAL_SECONDS: '86400',
      BLOOM_OPERATIONS_PORT: '0',
      OTEL_EXPORTER_OTLP_ENDPOINT: receiver.url,
      OTEL_BSP_SCHEDULE_DELAY: '250',
      OTEL_METRIC_EXPORT_INTERVAL: '10000',
    },
  });
  const named = (name) => receiver.spans.filter((span) => span.name === name);
  const quiet = () =>
    until('all work to end', async () => {
      const samples = await scrape(bloom, 'orchestrator');
      const held = ['bloom_consumer_lag', 'bloom_consumer_unacknowledged'];
      const clock = await (await log.bucket('clock')).get(`project.${id}`);
      const { wanted, busyUntil } = clock.json();
      const unsettled = samples.filter(
        ({ name, labels, value }) => held.includes(name) && labels.consumer !== 'clock' && value,
      );
      return unsettled.length === 0 && !wanted && busyUntil === null;
    });

  // Given a project that is built and at rest, with no poll to come, and a chat that hears of it.
  const phone = telegram.person('11');
  await phone.command('hear', 'everything');
  await phone.next(/now hears everything/);
  github.webhooks.setMode('drop');
  configure(bloom, { checks_grace_seconds: 0 });
  const log = await bloom.nats.connect();
  const { id } = await bloom.json(['new', 'A shop', '--github', 'acme/shop', '--yes', '--wait']);
  expect((await pullOf('prices')).merged_at).toBeTruthy();
  await quiet();

  // When one webhook tells of a labelled issue, and the first review of its work fails.
  const maintainer = repo.as('maintainer');
  const number = maintainer.openIssue({ title: `Sell ${WORDS}`, body: `- [ ] ${WORDS} is sold` });
  const task = `issue-${number}`;
  troubled = true;
  github.webhooks.setMode('deliver');
  maintainer.label(number, 'bloom');
  github.webhooks.setMode('drop');

  // Then its trace holds all that followed.
  const webhook = await until('the webhook', () => named('POST /webhooks/github')[0]);
  const trace = () => receiver.spans.filter((span) => span.trace === webhook.trace);
  const applied = (type) =>
    trace().some(({ attributes }) => attributes['bloom.events']?.includes(type));
  await until('the task to be done', () => applied('TaskDone'));
  await quiet();
  await expect
    .poll(() => trace().filter(({ parent }) => !trace().some(({ id }) => id === parent)))
    .toEqual([webhook]);
  await expect
    .poll(() => new Set(trace().map(({ service }) => service)))
    .toEqual(new Set(SERVICES.map((service) => `bloom-${service}`)));
  const lineage = (span) =>
    span ? [...lineage(trace().find(({ id }) => id === span.parent)), span.name] : [];
  const [merge] = trace().filter(({ name }) => name === 'run AdvanceBranch');
  const landmarks = [
    'POST /webhooks/github',
    'decide ReceiveWebhook',
    'probe',
    'run RunTurn',
    'decide EnqueueChange',
    'run AdvanceBranch',
  ];
  expect([...new Set(lineage(merge))].filter((name) => landmarks.includes(name))).toEqual(
    landmarks,
  );
  const about = { 'bloom.project.id': id, 'bloom.task.id': task };
  expect(merge).toMatchObject({ service: 'bloom-git-worker', attributes: about });
  expect(repo.git('ls-tree', '--name-only', 'main')).toContain(`${task}.txt`);

  const [failed, answered] = trace().filter(({ name }) => name === 'chat claude-opus-4-8');
  expect(failed).toMatchObject({ failed: true, attributes: { 'error.type': expect.any(String) } });
  expect(answered).toMatchObject({
    failed: false,
    attributes: {
      ...about,
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': 'anthropic',
      'gen_ai.request.model': 'claude-opus-4-8',
      'gen_ai.usage.input_tokens': 100,
      'gen_ai.usage.output_tokens': 20,
      'gen_ai.response.finish_reasons': ['stop'],
    },
  });
  expect(trace().filter(({ name }) => name === 'invoke_agent script')).toMatchObject([
    { attributes: { ...about, 'gen_ai.agent.name': 'script', 'bloom.turn.outcome': 'finished' } },
  ]);
  expect(linesOf(bloom).filter(({ msg }) => msg === 'A job failed')).toMatchObject([
    { trace_id: webhook.trace, span_id: failed.parent, project: id, task },
  ]);

  // The metrics agree with the log, and hold all that the alerts and the dashboard ask for.
  const samples = (await Promise.all(SERVICES.map((name) => scrape(bloom, name)))).flat();
  const { spentUsd } = await bloom.json(['status', id]);
  expect(spentUsd).toBeGreaterThan(0);
  expect(total(samples, 'bloom_spend_usd_total')).toBeCloseTo(spentUsd, 6);
  expect(total(samples, 'bloom_tokens_total')).toBe(120 * (model.requests.length - 1));
  expect(total(samples, 'bloom_ready')).toBe(6);
  expect(total(samples, 'bloom_agents_working')).toBe(0);
  expect(JSON.stringify(samples)).not.toMatch(new RegExp(`${id}|${task}`));
  for (const query of [...alerts().map(({ expr }) => expr), ...panelQueries()]) {
    const { metrics, labels } = namesIn(query);
    const series = samples.filter(({ name }) => metrics.includes(name));
    expect(new Set(series.map(({ name }) => name)), query).toEqual(new Set(metrics));
    const known = series.flatMap((sample) => Object.keys(sample.labels));
    expect(known, query).toEqual(expect.arrayContaining(labels));
  }
  await expect
    .poll(() => receiver.metrics.map(({ name }) => name))
    .toEqual(
      expect.arrayContaining(['bloom.spend.usd', 'bloom.consumer.lag', 'bloom.agents.working']),
    );

  // The public port gives its own metrics to the operator alone.
  const { url, token } = bloom.server();
  const headers = { authorization: `Bearer ${token}` };
  expect((await fetch(`${url}/metrics`)).status).toBe(401);
  expect(await (await fetch(`${url}/metrics`, { headers })).text()).toContain('\nbloom_ready{');

  // A rebuild, and a fold from the start, add no span. A stop sends what is left.
  await bloom.ok(['rebuild']);
  await bloom.kill('orchestrator', 'SIGTERM');
  await bloom.start('orchestrator');
  await bloom.ok(['pause', id]);
  expect(total(await scrape(bloom, 'orchestrator'), 'bloom_tokens_total')).toBe(0);
  await Promise.all(SERVICES.map((name) => bloom.kill(name, 'SIGTERM')));
  const positions = named('apply commit').map(({ attributes }) => attributes['bloom.position']);
  expect(positions).toEqual([...new Set(positions)]);
  expect(named('decide ReceiveWebhook')).toHaveLength(1);
  expect(named('decide Pause')).toHaveLength(1);

  for (const hidden of [WORDS, SECRET, token, env.BLOOM_GITHUB_TOKEN, 'sk-ant-test-key']) {
    expect(receiver.heard()).not.toContain(hidden);
  }
});
