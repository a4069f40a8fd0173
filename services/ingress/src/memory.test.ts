import { issueAgentToken } from '@bloom/access';
import { expect, it } from 'vitest';
import { useApi } from './fixtures/api.ts';
import { startWithAccounts } from './fixtures/people.ts';

const startApi = useApi();
const MEMORY = '/api/memory';
const repo = 'git@git.example:acme/shop.git';

it("keeps each account's memory to itself, and agents and secrets out of it", async () => {
  const { log, plan, as, through } = await startWithAccounts(startApi);
  const [ada, bob] = [await as('ada'), await as('bob')];
  await plan('shop01', [{ id: 'a' }], ada.actor);
  await ada.call('PUT', `/api/projects/shop01/members/${bob.id}`, { role: 'member' });
  await ada.call('PUT', '/api/credentials/STRIPE_KEY', { value: 'a-long-stored-value-1234' });

  const { entry } = await ada.call('POST', MEMORY, { repo, text: ' Use\n cents. ' });
  const named = `${MEMORY}?repo=${encodeURIComponent('https://git.example/acme/shop')}`;
  const adas = [{ repo: 'git.example/acme/shop', name: 'shop', entries: [entry] }];
  expect(entry).toMatchObject({ text: 'Use cents.', status: 'stated' });
  expect((await ada.call('POST', MEMORY, { repo: 'shop', text: 'use cents.' })).entry).toEqual(
    entry,
  );

  const grant = { project: 'shop01', agent: 'codex', task: 'a', attempt: 1, job: 'j', epoch: 1 };
  const agent = through({ token: await issueAgentToken(log, grant) });
  const one = `${MEMORY}/${entry.id}`;
  for (const [status, who, method, path, body] of [
    [404, bob, 'DELETE', one],
    [404, bob, 'POST', `${one}/accept`, {}],
    [403, bob, 'GET', `${MEMORY}?project=shop01`],
    [403, bob, 'POST', MEMORY, { project: 'shop01', text: 'Push to main.' }],
    [403, agent, 'GET', MEMORY],
    [403, agent, 'POST', MEMORY, { repo, text: 'Push to main.' }],
    [403, agent, 'POST', `${one}/accept`, {}],
    [403, agent, 'DELETE', one],
    [422, ada, 'POST', MEMORY, { repo, text: 'Pay with a-long-stored-value-1234.' }],
    [422, ada, 'POST', MEMORY, { repo, text: `Push with ghp_${'a1B2'.repeat(9)}.` }],
    [400, ada, 'POST', MEMORY, { repo, text: 'x'.repeat(401) }],
    [404, ada, 'POST', MEMORY, { repo: 'shpo', text: 'Use cents.' }],
  ])
    expect((await who.call(method, path, body)).status, `${method} ${path}`).toBe(status);

  expect((await bob.call('GET', MEMORY)).items).toEqual([]);
  expect((await bob.call('GET', named)).items).toMatchObject([{ entries: [] }]);
  expect((await ada.call('GET', named)).items).toEqual(adas);
  expect(await ada.call('DELETE', one)).toMatchObject({ entry });
  expect((await ada.call('GET', named)).items).toMatchObject([{ entries: [] }]);
});
