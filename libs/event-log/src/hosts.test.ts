import { JobFailure } from '@bloom/contracts';
import { startNats } from '@bloom/testing';
import { expect, it } from 'vitest';
import { askHost, serveHost } from './hosts.ts';
import { ANY_HOST } from './topology.ts';

it('asks a host what is live, outside the log, and hears its failures', async () => {
  const nats = await startNats();
  const ready = { provider: 'fake', providerProblem: null, problems: [], warnings: [] };
  const failure = { kind: 'setup', message: 'Sign in first.' };
  const host = await serveHost(await nats.connect(), 'here', {
    Readiness: async ({ provider }) =>
      provider === 'fake' ? ready : Promise.reject(new JobFailure(failure)),
  });
  const log = await nats.connect();
  const ask = (name, provider) => askHost(log, name, 'Readiness', { provider, agents: {} });

  expect(await ask('here', 'fake')).toEqual(ready);
  expect(await ask(ANY_HOST, 'fake')).toEqual(ready);
  await expect(ask('here', 'anthropic')).rejects.toMatchObject({ failure });
  await expect(ask('here', 'nobody')).rejects.toThrow('provider');
  await expect(ask('there', 'fake')).rejects.toThrow('none is there to answer Readiness');
  await host.stop();
});

it('waits for a slow answer, and not for one whose service has died', async () => {
  const nats = await startNats();
  const [log, first] = [await nats.connect(), await nats.connect()];
  const held = [];
  const handlers = { RuntimeCalls: () => new Promise((resolve) => held.push(resolve)) };
  await serveHost(first, 'here', handlers);
  const heard = log.nats.subscribe('host.here.RuntimeCalls');
  const ask = () => askHost(log, 'here', 'RuntimeCalls', { project: 'shop01' }, 3_600_000);

  const slow = ask();
  // The request, and two questions after it.
  await expect.poll(() => heard.getReceived(), { timeout: 60_000 }).toBeGreaterThan(2);
  held.pop()([]);
  expect(await slow).toEqual([]);

  const lost = ask();
  await expect.poll(() => held.length).toBe(1);
  await first.nats.close();
  await serveHost(await nats.connect(), 'here', handlers);
  await expect(lost).rejects.toThrow('timeout');
});
