import { createHmac, randomUUID } from 'node:crypto';
import { aggregates, WEBHOOK_EVENTS } from '@bloom/contracts';
import { countDeadLetters, followLog, logEnd, request } from '@bloom/event-log';
import { readEnvironment } from '@bloom/settings';
import { scratchFolder, testLogger } from '@bloom/testing';
import examples from '@octokit/webhooks-examples' with { type: 'json' };
import { expect, it } from 'vitest';
import { startWorld, untilTestEnds } from '../../../projection/src/fixtures/world.ts';
import { start } from '../index.ts';

const SECRET = 'a secret of the test';
const FORM = 'application/x-www-form-urlencoded';
const SHOP = JSON.stringify({ repository: { full_name: 'Acme/Shop' }, title: 'Théière 🫖 + 100%' });

const sign = (body, secret = SECRET) =>
  `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
const asForm = (payload) => new URLSearchParams({ payload }).toString();

/** ingress, the orchestrator and NATS, with a project that follows each of `repos`. */
async function startHooks({ secret = `${SECRET}\n`, repos = ['acme/shop'] } = {}) {
  const { log, nats, plan } = await startWorld();
  const variables = { BLOOM_HOME: scratchFolder(), BLOOM_PORT: '0' };
  const env = readEnvironment({ ...variables, BLOOM_GITHUB_WEBHOOK_SECRET: secret });
  const { url } = untilTestEnds(await start({ env, log, logger: testLogger() }));

  /** Its answer also shows that all before it in the repo's partition has been decided. */
  const bind = (name) =>
    request(log, {
      key: randomUUID(),
      aggregate: aggregates.binding(name),
      actor: { kind: 'service', id: 'test' },
      command: { type: 'BindProject', data: { project: 'project1', name } },
    });
  await plan('project1');
  await Promise.all(repos.map(bind));

  async function deliver(body, headers = {}) {
    const all = {
      'content-type': 'application/json',
      'x-github-event': 'issues',
      'x-github-delivery': randomUUID(),
      'x-hub-signature-256': sign(body),
      ...headers,
    };
    const given = Object.entries(all).filter(([, value]) => value !== null);
    const reply = await fetch(`${url}/webhooks/github`, { method: 'POST', body, headers: given });
    return { status: reply.status, ...(await reply.json()) };
  }

  async function received() {
    await Promise.all(repos.map(bind));
    const until = (await logEnd(log)).position;
    const events = [];
    const signal = new AbortController().signal;
    for await (const commit of followLog(log, { after: 0, until, signal })) {
      events.push(...commit.events);
    }
    return events.filter(({ type }) => type === 'WebhookReceived').map(({ data }) => data);
  }
  return { log, nats, deliver, received };
}

it("accepts each of GitHub's example payloads, as JSON and as a form, with no dead letter", async () => {
  const payloads = examples.flatMap(({ name, examples }) => examples.map((each) => [name, each]));
  const used = payloads.filter(([name, each]) => WEBHOOK_EVENTS.includes(name) && each.repository);
  const repos = [...new Set(used.map(([, each]) => each.repository.full_name))];
  const { log, deliver, received } = await startHooks({ repos });

  for (const [event, payload] of payloads) {
    const [json, named] = [JSON.stringify(payload), { 'x-github-event': event }];
    const replies = await Promise.all([
      deliver(json, named),
      deliver(asForm(json), { ...named, 'content-type': FORM }),
    ]);
    expect(replies, event).toMatchObject([{ status: 200 }, { status: 200 }]);
  }

  const events = await received();
  expect(payloads.length).toBeGreaterThan(300);
  expect(events).toHaveLength(2 * used.length);
  expect(new Set(events.map(({ event }) => event))).toEqual(new Set(WEBHOOK_EVENTS));
  expect(await countDeadLetters(log)).toBe(0);
});

it('stores a signed delivery once, and nothing else', async () => {
  const { deliver, received } = await startHooks();
  const statusOf = async (...delivery) => (await deliver(...delivery)).status;
  const signed = (signature) => statusOf(SHOP, { 'x-hub-signature-256': signature });

  for (const wrong of [null, '', 'sha256=00', sign(SHOP, 'another'), sign(`${SHOP} `)]) {
    expect(await signed(wrong)).toBe(401);
  }
  expect(await statusOf('')).toBe(401);
  expect(await statusOf('{"repository":')).toBe(400);
  expect(await statusOf('other=1', { 'content-type': FORM })).toBe(400);
  expect(await statusOf(SHOP, { 'x-github-delivery': null })).toBe(400);
  expect(await deliver(SHOP, { 'x-github-event': 'star' })).toEqual({ status: 200, stored: false });
  expect(await statusOf(SHOP.replace('Shop', 'Other'))).toBe(200);
  expect(await received()).toEqual([]);

  const once = { 'x-github-delivery': 'd-1', 'content-type': 'application/json; charset=utf-8' };
  const spaced = JSON.stringify(JSON.parse(SHOP), null, 2);
  expect([await statusOf(spaced, once), await statusOf(spaced, once)]).toEqual([200, 200]);
  expect(await received()).toEqual([{ delivery: 'd-1', event: 'issues' }]);
});

it('takes a payload of 25 MB, also as a form, which is longer', async () => {
  const { deliver, received } = await startHooks();
  const large = SHOP.replace('{', `{"padding":"${'abc/'.repeat(25e6 / 4)}",`);

  expect(await deliver(large)).toEqual({ status: 200, stored: true });
  expect(await deliver(asForm(large), { 'content-type': FORM })).toMatchObject({ status: 200 });
  expect(await received()).toHaveLength(2);
});

it('refuses every delivery while it has no secret', async () => {
  const { deliver, received } = await startHooks({ secret: '' });

  expect(await deliver(SHOP, { 'x-hub-signature-256': sign(SHOP, '') })).toMatchObject({
    status: 403,
    detail: expect.stringContaining('BLOOM_GITHUB_WEBHOOK_SECRET'),
  });
  expect(await received()).toEqual([]);
});

it('answers 503 while it cannot store, and takes the redelivery', async () => {
  const { log, nats, deliver, received } = await startHooks();
  const again = () => deliver(SHOP, { 'x-github-delivery': 'd-1' });

  await nats.kill();
  expect(await again()).toMatchObject({ status: 503 });
  await nats.start();
  await expect.poll(() => log.connected).toBe(true);
  await expect.poll(again).toEqual({ status: 200, stored: true });
  expect(await received()).toHaveLength(1);
});
