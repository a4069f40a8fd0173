import { JobFailure, SHORTAGES } from '@bloom/contracts';
import { startNats } from '@bloom/testing';
import { TimeoutError } from '@nats-io/transport-node';
import { expect, it } from 'vitest';
import { countDeadLetters } from '../dead-letters.ts';
import { job, reportsIn, startWorker, success } from '../fixtures/jobs.ts';
import { stoppedAfterTest } from '../fixtures/notebook.ts';
import { askHost, serveHost } from '../hosts.ts';
import { publishJob } from './publish.ts';
import { reworded, weighSetback } from './setbacks.ts';
import { NotYetError } from './waiting.ts';

const soon = { timeout: 30_000 };
const wait = (reason) => ({
  type: 'ReportWait',
  data: { job: 'j1', reason, needsPerson: false },
});

it('waits for an absent peer without spending its one try, and says so once', async () => {
  const asking = () => askHost(log, 'away', 'RuntimeCalls', { project: 'abc123' }).then(() => ({}));
  const { log, runs } = await startWorker(await startNats(), asking, { maxAttempts: 1 });
  await publishJob(log, job('j1'));
  const absent = wait(
    'Waiting for the services of host away: none is there to answer RuntimeCalls.',
  );
  await expect.poll(() => reportsIn(log), soon).toEqual([absent]);
  expect(runs.map(({ setbacks }) => setbacks)).toEqual([0, 0, 0, 0]);

  await stoppedAfterTest(serveHost(log, 'away', { RuntimeCalls: async () => [] }));
  await expect.poll(() => reportsIn(log), soon).toEqual([absent, wait(null), success('j1')]);
  expect(await countDeadLetters(log)).toBe(0);
});

it('counts a silence apart from failures, and makes no dead letter of a write that did not fit', () => {
  const tally = { epoch: 1, failures: 0, crashes: 0, shortages: 0, waits: 0, waitsFor: null };
  expect(weighSetback(new TimeoutError(), tally, 1)).toEqual({ kind: 'retry', inMs: 500 });
  expect(weighSetback(new Error('fatal: No space left on device'), tally, 1)).toEqual({
    kind: 'failure',
    failure: { kind: 'environment', message: expect.stringMatching(/is full.*fatal/) },
  });
  expect(tally).toMatchObject({ failures: 0, crashes: 1, shortages: 1 });
});

it.each([
  ['an absent peer', new NotYetError('secret'), { waits: 1 }],
  ['a silence', new Error('secret', { cause: new TimeoutError() }), { crashes: 1 }],
  ['a full store', new Error('secret', { cause: new Error(SHORTAGES.store) }), { waits: 1 }],
  ['a full disk', new Error('secret', { cause: new Error('ENOSPC: secret') }), { shortages: 1 }],
  ['a failure', new JobFailure({ kind: 'work', message: 'secret' }), {}],
  ['a bug', new Error('secret', { cause: new Error('secret') }), { failures: 1 }],
])('still knows %s once its words are changed', (_, error, counted) => {
  const none = { failures: 0, crashes: 0, shortages: 0, waits: 0 };
  const tally = { ...none };
  const changed = reworded(error, 'redacted');
  weighSetback(changed, tally, 5);
  expect(tally).toEqual({ ...none, ...counted });
  expect(`${changed.message} ${changed.cause}`).not.toContain('secret');
});
