import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createConnection, createServer } from 'node:net';
import { join } from 'node:path';
import { natsAccess, readEnvironment } from '@bloom/settings';
import { describeWith, scratchFolder, startNats, testLogger } from '@bloom/testing';
import { pino } from 'pino';
import { expect, it, onTestFinished } from 'vitest';
import { connectLog } from './connection.ts';
import { note, startOrchestrator } from './fixtures/notebook.ts';
import { request } from './inbox/send.ts';

async function connectWith(variables, more = {}) {
  const env = readEnvironment(variables);
  const access = natsAccess(env, env.BLOOM_NATS_URL);
  const log = await connectLog({ ...access, name: 'test', logger: testLogger(), ...more });
  onTestFinished(() => log.close());
  return log;
}

/** Why the first try failed, of a connection that would be tried for ever. */
async function firstTrouble(variables) {
  const stop = new AbortController();
  const logger = pino({}, { write: (line) => stop.abort(JSON.parse(line).reason) });
  await expect(connectWith(variables, { logger, signal: stop.signal })).rejects.toThrow();
  return stop.signal.reason;
}

it('finds the server of a list that runs, and hears its replies in an inbox of its own', async () => {
  const config = join(scratchFolder(), 'nats.conf');
  const user = 'user: ingress, password: "a,b@c", permissions: { subscribe: "_INBOX_ingress.>" }';
  writeFileSync(config, `authorization { users: [{ ${user} }] }`);
  const [gone, nats] = await Promise.all([startNats(), startNats({ args: ['-c', config] })]);
  await gone.kill();
  const variables = {
    BLOOM_NATS_URL: `${gone.url}, ${nats.url},`,
    BLOOM_NATS_USER: 'ingress',
    BLOOM_NATS_PASSWORD: 'a,b@c\n',
  };

  await startOrchestrator({ connect: () => connectWith(variables) });
  expect(await request(await connectWith(variables), note('a'))).toEqual({ position: 1 });
  const inUrl = { BLOOM_NATS_URL: nats.url.replace('//', '//ingress:wrong,one@') };
  await expect(connectWith(inUrl)).rejects.toThrow(/authorization/i);
});

it('refuses replicas on one server, and a TLS URL on a server without TLS', async () => {
  const { url } = await startNats();
  await expect(connectWith({ BLOOM_NATS_URL: url, BLOOM_STREAM_REPLICAS: '3' })).rejects.toThrow(
    'BLOOM_STREAM_REPLICAS is 3, but NATS is one server.',
  );
  expect(await firstTrouble({ BLOOM_NATS_URL: url.replace('nats:', 'tls:') })).toMatch(/tls/i);
});

it('refuses a server that says it is 2.9, before it stores anything there', async () => {
  const nats = await startNats();
  const sent = [];
  const proxy = createServer((client) => {
    const server = createConnection(Number(new URL(nats.url).port), '127.0.0.1');
    client.on('data', (data) => sent.push(data)).pipe(server);
    server.on('data', (data) =>
      client.write(`${data}`.replace(/"version":"[^"]+/, '"version":"2.9.10')),
    );
    client.on('error', () => server.destroy());
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => void proxy.close());

  await expect(
    connectWith({ BLOOM_NATS_URL: `nats://127.0.0.1:${proxy.address().port}` }),
  ).rejects.toThrow(/is version 2\.9\.10.*Run 2\.10 or later on the same store/);
  expect(sent.join('')).not.toContain('PUB');
});

it.each(['a:4222', 'nats://a:4222,b:4222', 'nats://a,b', 'nats://a,http://b', 'nats://'])(
  'says what a URL should be, given %s',
  (url) => expect(() => readEnvironment({ BLOOM_NATS_URL: url })).toThrow('Use nats://host:port'),
);

describeWith('openssl', 'TLS', (openssl) => {
  it('trusts the authority that it is given, and shows its own certificate', async () => {
    const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(scratchFolder(), name));
    const making = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bloom';
    const names = ['-addext', 'subjectAltName=DNS:localhost,IP:127.0.0.1'];
    execFileSync(openssl, [...making.split(' '), ...names, '-out', cert, '-keyout', key], {
      stdio: 'pipe',
    });
    const args = ['--tlsverify', '--tlscert', cert, '--tlskey', key, '--tlscacert', cert];
    const { url } = await startNats({ args });
    const own = { BLOOM_NATS_URL: url, BLOOM_NATS_CERT_FILE: cert, BLOOM_NATS_KEY_FILE: key };

    expect((await connectWith({ ...own, BLOOM_NATS_CA_FILE: cert })).connected).toBe(true);
    expect(await firstTrouble(own)).toMatch(/self.signed/);
  });
});
