import { JobFailure } from '@bloom/contracts';
import { startNats } from '@bloom/testing';
import { TimeoutError } from '@nats-io/transport-node';
import { expect, it } from 'vitest';
import { countDeadLetters } from '../dead-letters.ts';
import { job, reportsIn, startWorker, success } from '../fixtures/jobs.ts';
import { stoppedAfterTest } from '../fixtures/notebook.ts';
import { askHost, serveHost } from '../hosts.ts';
import { publishJob } from './publish.ts';
import { weighSetback } from './setbacks.ts';
import { NotYetError } from './waiting.ts';

const soon = { timeout: 30_000 };
const wait = (reason, needsPerson = false) => ({
  type: 'ReportWait',
  data: { job: 'j1', reason, needsPerson },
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

it('takes a failure on a disk that filled meanwhile for a wait, and starts nothing until there is room', async () => {
  let full = false;
  let looks = 0;
  async function precondition() {
    looks++;
    if (full) throw new NotYetError('No room.', { needsPerson: true });
  }
  async function handler(_, { epoch }) {
    if (epoch > 1) return {};
    full = true;
    throw new JobFailure({ kind: 'work', message: 'The agent could not write.' });
  }
  const { log, runs } = await startWorker(await startNats(), handler, { precondition });
  await publishJob(log, job('j1'));
  await expect.poll(() => looks, soon).toBeGreaterThan(4);
  expect(runs).toHaveLength(1);

  full = false;
  await expect
    .poll(() => reportsIn(log), soon)
    .toEqual([wait('No room.', true), wait(null), success('j1')]);
});

it('counts a silence apart from failures, and makes no dead letter of a write that did not fit', () => {
  const tally = { epoch: 1, failures: 0, crashes: 0, waits: 0, waitsFor: null };
  expect(weighSetback(new TimeoutError(), tally, 1)).toEqual({ kind: 'retry', inMs: 500 });
  expect(weighSetback(new Error('fatal: No space left on device'), tally, 1)).toEqual({
    kind: 'failure',
    failure: { kind: 'environment', message: expect.stringMatching(/is full.*fatal/) },
  });
  expect(tally).toMatchObject({ failures: 0, crashes: 1 });
});
