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
