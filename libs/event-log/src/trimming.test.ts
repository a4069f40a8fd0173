import { startNats } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { job, reportsIn, startWorker, success } from './fixtures/jobs.ts';
import { note, startOrchestrator, stateOf, unsettled, valuesIn } from './fixtures/notebook.ts';
import { request } from './inbox/send.ts';
import { publishJob } from './jobs/publish.ts';
import { trim } from './trimming.ts';

const idsIn = async (log) => (await valuesIn(log, 'JOBS')).map(({ id }) => id);

describe('Trimming', () => {
  it('removes decided commands from INBOX, and goes on deciding', async () => {
    const nats = await startNats();
    await startOrchestrator(nats);
    const log = await nats.connect();
    for (const text of ['a', 'b', 'c', 'd']) await request(log, note(text));
    await expect.poll(() => unsettled(log, 'INBOX')).toBe(0);

    await trim(log, 'INBOX', 1);
    expect((await stateOf(log, 'INBOX')).messages).toBe(1);
    expect(await request(log, note('e'))).toEqual({ position: 5 });
    expect(await request(log, note('a'))).toEqual({ position: 1 });
  });

  it('leaves a job that waits for its time, which still runs', async () => {
    const { log } = await startWorker(await startNats());
    for (const id of ['done-1', 'done-2']) await publishJob(log, job(id));
    await expect.poll(() => unsettled(log, 'JOBS')).toBe(0);
    await publishJob(log, job('waits', { notBefore: new Date(Date.now() + 2000).toISOString() }));
    await publishJob(log, job('done-3'));
    await expect.poll(() => reportsIn(log)).toContainEqual(success('done-3'));

    await trim(log, 'JOBS', 1);
    expect(await idsIn(log)).not.toContain('done-1');
    await expect.poll(() => reportsIn(log), { timeout: 20_000 }).toContainEqual(success('waits'));
  });

  it('leaves the jobs of a service that has never run', async () => {
    const { log } = await startWorker(await startNats());
    await publishJob(log, job('unread', { host: 'not-up-yet' }));
    for (const id of ['done-1', 'done-2']) await publishJob(log, job(id));
    await expect.poll(() => unsettled(log, 'JOBS')).toBe(0);

    await trim(log, 'JOBS', 1);
    expect(await idsIn(log)).toContain('unread');
  });
});
