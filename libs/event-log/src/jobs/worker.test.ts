import { JobFailure } from '@bloom/contracts';
import { startNats } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { countDeadLetters } from '../dead-letters.ts';
import {
  heldHandler,
  job,
  publishAgain,
  reportsIn,
  startWorker,
  success,
  untilAborted,
} from '../fixtures/jobs.ts';
import { AGGREGATE, unsettled, valuesIn } from '../fixtures/notebook.ts';
import { cancelJob, claim } from './claims.ts';
import { publishJob } from './publish.ts';

const failure = (id, kind, message) => ({
  type: 'ReportFailure',
  data: { job: id, failure: { kind, message } },
});
const settled = (log) => expect.poll(() => unsettled(log, 'JOBS')).toBe(0);
const consumerOf = (log) => log.manager.consumers.info('JOBS', 'git-any');

describe('A worker', () => {
  it('runs a job once, and answers a duplicate from the finished claim', async () => {
    const { log, runs } = await startWorker(await startNats());
    await publishJob(log, job('j1'));
    await settled(log);
    await publishAgain(log, job('j1'));
    // Another worker finished this one, and died before it could report.
    await (await claim(log, job('j2'))).lease.finish(success('j2'));
    await publishJob(log, job('j2'));
    await settled(log);

    expect(runs).toMatchObject([{ id: 'j1', aggregate: AGGREGATE, epoch: 1 }]);
    const from = { aggregate: AGGREGATE, actor: { kind: 'service', id: 'git-worker' } };
    expect(await valuesIn(log, 'INBOX')).toEqual([
      { ...from, key: 'j1:end', causedBy: '1.0', command: success('j1') },
      { ...from, key: 'j2:end', causedBy: '1.0', command: success('j2') },
    ]);
  });

  it('holds a long job against its duplicate, and loses it only by dying', async () => {
    const nats = await startNats();
    const first = await startWorker(nats, untilAborted, { concurrency: 1 });
    await publishJob(first.log, job('j1'));
    await expect.poll(() => first.runs).toHaveLength(1);
    const { log, runs } = await startWorker(nats);
    await publishAgain(log, job('j1'));

    // The duplicate has come back, so a whole lease has gone by.
    await expect.poll(async () => (await consumerOf(log)).num_redelivered).toBe(1);
    expect(await unsettled(log, 'JOBS')).toBe(2);
    expect(runs).toEqual([]);

    await first.log.nats.close();
    await settled(log);
    expect(runs).toMatchObject([{ id: 'j1', epoch: 2 }]);
    expect(await reportsIn(log)).toEqual([success('j1')]);
  });

  it('aborts a run whose lease was taken over, and reports nothing from it', async () => {
    const { log, runs } = await startWorker(await startNats(), untilAborted);
    await publishJob(log, job('j1'));
    await expect.poll(() => runs).toHaveLength(1);
    const theirs = { state: 'running', holder: 'other', epoch: 2, failures: 0, crashes: 1 };
    const until = Date.now() + 3600_000;
    await (await log.bucket('claims')).put('j1', JSON.stringify({ ...theirs, until }));

    await expect.poll(async () => (await consumerOf(log)).num_redelivered).toBe(1);
    expect(runs.map(({ signal }) => signal.aborted)).toEqual([true]);
    expect(await reportsIn(log)).toEqual([]);
  });

  it('gives up a job whose worker keeps dying', async () => {
    const { log, runs } = await startWorker(await startNats());
    const lapsed = { state: 'running', holder: 'x', until: 0, epoch: 20, failures: 0, crashes: 19 };
    await (await log.bucket('claims')).put('j1', JSON.stringify(lapsed));
    await publishJob(log, job('j1'));
    await settled(log);

    expect(runs).toEqual([]);
    expect(await reportsIn(log)).toEqual([
      failure(
        'j1',
        'setup',
        'ReadDecisions was cut short 20 times: its worker died, or got no answer.',
      ),
    ]);
  });

  it('reports an error at once, and keeps one dead letter of a run of them', async () => {
    const fail = () => Promise.reject(new Error('It broke'));
    const { log, runs } = await startWorker(await startNats(), fail, { deadLetterAt: 3 });
    const tries = [job('j1'), ...[1, 2, 3].map((retry) => job(`j${retry + 1}`, { retry }))];
    for (const each of tries) {
      await publishJob(log, each);
      await settled(log);
    }

    expect(runs).toMatchObject([0, 1, 2, 3].map((retry) => ({ epoch: 1, retry })));
    expect(await valuesIn(log, 'DEAD')).toEqual([tries[2]]);
    expect(await reportsIn(log)).toEqual(
      tries.map(({ id }) => failure(id, 'environment', 'It broke')),
    );
  });

  it('keeps a dead letter at the first try of what cannot go better', async () => {
    const { log, runs } = await startWorker(await startNats(), async ({ known }) => {
      if (known === 'bad-result') return 7;
      throw new JobFailure({ kind: 'credential', message: 'Bad key' });
    });
    const jobs = [
      job('refused'),
      job('bad-result'),
      job('bad-input', { input: {} }),
      job('unknown', { type: 'Dance' }),
      job('bad-again', { input: {}, retry: 1 }),
      job('unknown-again', { type: 'Dance', retry: 1 }),
    ];
    for (const [at, message] of jobs.entries()) {
      await publishAgain(log, message);
      await expect.poll(() => reportsIn(log)).toHaveLength(at + 1);
    }
    await publishAgain(log, 'no job at all');
    await expect.poll(() => countDeadLetters(log)).toBeGreaterThanOrEqual(4);
    await settled(log);

    expect(runs.map(({ id }) => id)).toEqual(['refused', 'bad-result']);
    expect(await countDeadLetters(log)).toBe(4);
    expect(await reportsIn(log)).toEqual([
      failure('refused', 'credential', 'Bad key'),
      failure('bad-result', 'environment', expect.stringContaining('expected object')),
      failure('bad-input', 'environment', expect.stringContaining('repo')),
      failure('unknown', 'environment', 'This git-worker has no handler for Dance.'),
      failure('bad-again', 'environment', expect.stringContaining('repo')),
      failure('unknown-again', 'environment', expect.stringContaining('Dance')),
    ]);
  });

  it('never starts a job that was cancelled before it came', async () => {
    const { log, runs } = await startWorker(await startNats());
    await cancelJob(log, 'j1');
    await publishJob(log, job('j1'));
    await settled(log);
    expect(runs).toEqual([]);
  });

  it('lets a job wait for its time without taking a slot', async () => {
    const { log, runs } = await startWorker(await startNats(), undefined, { concurrency: 1 });
    const due = Date.now() + 500;
    await publishJob(log, job('tomorrow', { notBefore: new Date(due + 86e6).toISOString() }));
    await publishJob(log, job('soon', { notBefore: new Date(due).toISOString() }));
    await expect.poll(() => reportsIn(log)).toEqual([success('soon')]);
    expect(runs[0].at).toBeGreaterThanOrEqual(due);
  });

  it("takes its own host's jobs and anyone's, within one limit", async () => {
    const { finish, handler } = heldHandler();
    const { log, runs } = await startWorker(await startNats(), handler, {
      host: 'here',
      concurrency: 2,
    });
    await publishJob(log, job('theirs', { host: 'there' }));
    for (const id of ['mine-1', 'mine-2']) await publishJob(log, job(id, { host: 'here' }));
    await expect.poll(() => runs).toHaveLength(2);
    await publishJob(log, job('anyones'));
    await expect.poll(async () => (await consumerOf(log)).num_ack_pending).toBe(1);
    expect(runs).toHaveLength(2);

    finish();
    await settled(log);
    expect(runs.map(({ id }) => id).sort()).toEqual(['anyones', 'mine-1', 'mine-2']);
  });

  it('when stopped, finishes what it can and hands back the rest at no cost', async () => {
    const nats = await startNats();
    const quick = heldHandler();
    const handler = (input, context) =>
      (input.known === 'quick' ? quick.handler : untilAborted)(input, context);
    const first = await startWorker(nats, handler, { drainMs: 200 });
    for (const id of ['quick', 'slow']) await publishJob(first.log, job(id));
    await expect.poll(() => first.runs).toHaveLength(2);

    const stopped = first.stop();
    quick.finish();
    await stopped;
    expect(await reportsIn(first.log)).toEqual([success('quick')]);
    const left = await (await first.log.bucket('claims')).get('slow');
    expect(left.json()).toMatchObject({ state: 'released', crashes: 0 });

    const { log, runs } = await startWorker(nats);
    await settled(log);
    expect(runs).toMatchObject([{ id: 'slow', epoch: 2 }]);
  });

  it('works on through a kill of the server, and reports when it is back', async () => {
    const nats = await startNats();
    const { finish, handler } = heldHandler();
    const { log, runs } = await startWorker(nats, handler);
    await publishJob(log, job('during'));
    await expect.poll(() => runs).toHaveLength(1);

    await nats.kill();
    await expect.poll(() => log.connected).toBe(false);
    finish();
    await nats.start();
    await expect.poll(() => log.connected).toBe(true);
    await publishJob(log, job('after'));
    await settled(log);

    expect(runs.map(({ id }) => id)).toEqual(['during', 'after']);
    const reported = (await reportsIn(log)).map(({ data }) => data.job);
    expect(reported.sort()).toEqual(['after', 'during']);
  });
});
