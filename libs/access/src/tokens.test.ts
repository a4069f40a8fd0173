import { startNats } from '@bloom/testing';
import { expect, it } from 'vitest';
import {
  authenticate,
  issueAgentToken,
  issueOwnerToken,
  OWNER,
  revokeAgentToken,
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
