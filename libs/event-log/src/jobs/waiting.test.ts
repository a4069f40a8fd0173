import { JobFailure, SHORTAGES } from '@bloom/contracts';
import { startNats } from '@bloom/testing';
import { TimeoutError } from '@nats-io/transport-node';
import { expect, it } from 'vitest';
import { countDeadLetters } from '../dead-letters.ts';
import { job, reportsIn, startWorker, success } from '../fixtures/jobs.ts';
import { stoppedAfterTest } from '../fixtures/notebook.ts';
import { askHost, serveHost } from '../hosts.ts';
import { outcomeOf, reworded } from './errors.ts';
import { publishJob } from './publish.ts';
import { NotYetError } from './waiting.ts';

const soon = { timeout: 30_000 };
const wait = (reason) => ({
  type: 'ReportWait',
  data: { job: 'j1', reason, needsPerson: false },
});

it('waits for an absent peer without failing, and says so once', async () => {
  const asking = () => askHost(log, 'away', 'RuntimeCalls', { project: 'abc123' }).then(() => ({}));
  const { log, runs } = await startWorker(await startNats(), asking);
  await publishJob(log, job('j1'));
  const absent = wait(
    'Waiting for the services of host away: none is there to answer RuntimeCalls.',
  );
  await expect.poll(() => reportsIn(log), soon).toEqual([absent]);
  expect(runs).toHaveLength(4);

  await stoppedAfterTest(serveHost(log, 'away', { RuntimeCalls: async () => [] }));
  await expect.poll(() => reportsIn(log), soon).toEqual([absent, wait(null), success('j1')]);
  expect(await countDeadLetters(log)).toBe(0);
});

const failure = (kind, message = 'redacted') => ({ kind: 'failure', failure: { kind, message } });

it.each([
  ['an absent peer', new NotYetError('secret'), { kind: 'wait', inMs: 500 }, { waits: 1 }],
  [
    'a silence',
    new Error('secret', { cause: new TimeoutError() }),
    { kind: 'redeliver', inMs: 500 },
    { crashes: 1 },
  ],
  [
    'a full store',
    new Error('secret', { cause: new Error(SHORTAGES.store) }),
    { kind: 'wait', inMs: 500 },
    { waits: 1 },
  ],
  [
    'a full disk',
    new Error('secret', { cause: new Error('ENOSPC: secret') }),
    failure('environment', `${SHORTAGES.disk} redacted`),
    {},
  ],
  ['a failure', new JobFailure({ kind: 'work', message: 'secret' }), failure('work'), {}],
  [
    'a bug',
    new Error('secret', { cause: new Error('secret') }),
    { ...failure('environment'), unexpected: true },
    {},
  ],
])('still knows %s once its words are changed', (_, error, outcome, counted) => {
  const none = { crashes: 0, waits: 0 };
  const tally = { ...none };
  const changed = reworded(error, 'redacted');
  expect(outcomeOf(changed, tally)).toEqual(outcome);
  expect(tally).toEqual({ ...none, ...counted });
  expect(`${changed.message} ${changed.cause}`).not.toContain('secret');
});
