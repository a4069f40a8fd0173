import { startNats } from '@bloom/testing';
import { expect, it } from 'vitest';
import {
  authenticate,
  issueAgentToken,
  issueApiToken,
  issueOwnerToken,
  listApiTokens,
  OWNER,
  revokeAgentToken,
  revokeApiToken,
} from './index.ts';

const connect = async () => (await startNats()).connect();
const grant = { project: 'shop01', agent: 'codex', task: 'a', attempt: 1, job: 'job-1', epoch: 1 };

it("knows the owner's tokens and nothing like them, and stores none", async () => {
  const log = await connect();
  const [old, laptop, current] = [
    await issueOwnerToken(log),
    await issueOwnerToken(log, 'laptop'),
    await issueOwnerToken(log),
  ];
  for (const token of [laptop, current]) expect(await authenticate(log, token)).toEqual(OWNER);
  const altered = current.slice(0, -1) + (current.endsWith('0') ? '1' : '0');
  for (const token of [old, altered, '', 'bloom_>_*', `${current}\n`]) {
    expect(await authenticate(log, token)).toBeNull();
  }
  const [, slot, secret] = current.split('_');
  expect((await (await log.bucket('tokens')).get(slot)).string()).not.toContain(secret);
});

it("lets only a job's latest run speak, whatever an earlier run does", async () => {
  const log = await connect();
  const first = await issueAgentToken(log, grant);
  expect(await authenticate(log, first)).toEqual({ kind: 'agent', ...grant });

  const [third, second] = await Promise.all(
    [3, 2].map((epoch) => issueAgentToken(log, { ...grant, epoch })),
  );
  await revokeAgentToken(log, grant.job, 2);
  for (const token of [first, second]) expect(await authenticate(log, token)).toBeNull();
  expect(await authenticate(log, third)).toMatchObject({ epoch: 3 });

  await revokeAgentToken(log, grant.job);
  expect(await authenticate(log, third)).toBeNull();
  const fourth = await issueAgentToken(log, { ...grant, epoch: 4 });
  expect(await authenticate(log, fourth)).toMatchObject({ epoch: 4 });
  await revokeAgentToken(log, 'a job with no token');
});

it('notes when an API token was last used, and ends it when it expires', async () => {
  const log = await connect();
  const lasting = await issueApiToken(log, 'ada', { name: 'laptop', readOnly: false });
  const made = await issueApiToken(log, 'ada', { name: 'ci', readOnly: false, expiresInDays: 2 });
  const start = Date.parse(made.createdAt);
  const end = start + 2 * 86_400_000;
  expect([made.lastUsedAt, Date.parse(made.expiresAt)]).toEqual([null, end]);
  const lastUse = async () =>
    Date.parse((await listApiTokens(log, 'ada')).find(({ name }) => name === 'ci').lastUsedAt);

  for (const now of [start, start + 59_000]) await authenticate(log, made.token, now);
  expect(await lastUse()).toBe(start);
  expect(await authenticate(log, made.token, end - 1)).toMatchObject({ id: 'ada' });
  expect(await authenticate(log, made.token, end)).toBeNull();
  expect(await lastUse()).toBe(end - 1);

  expect(await authenticate(log, lasting.token, end * 2)).toMatchObject({ id: 'ada' });
  await Promise.all([
    authenticate(log, lasting.token, end * 3),
    revokeApiToken(log, 'ada', 'laptop'),
  ]);
  expect(await authenticate(log, lasting.token)).toBeNull();
});

it('gives a repeated request a token in place of the one that nobody saw', async () => {
  const log = await connect();
  const issue = (key) => issueApiToken(log, 'ada', { name: 'ci', readOnly: false }, key);
  const [lost, seen] = [await issue('one'), await issue('one')];
  for (const key of ['two', undefined]) await expect(issue(key)).rejects.toThrow('is named "ci"');
  expect(await authenticate(log, lost.token)).toBeNull();
  expect(await authenticate(log, seen.token)).toMatchObject({ id: 'ada' });
  await expect(issue('one')).rejects.toThrow('is named "ci"');
});
