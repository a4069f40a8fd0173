import { startNats } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { deadLetter } from '../dead-letters.ts';
import { job, reportsIn, startWorker, success } from '../fixtures/jobs.ts';
import { stateOf, stoppedAfterTest, unsettled, valuesIn } from '../fixtures/notebook.ts';
import { cancelJob, claim } from '../jobs/claims.ts';
import { publishJob } from '../jobs/publish.ts';
import { appendTranscript } from '../transcripts.ts';
import { trim } from '../trimming.ts';
import { dropLetter, listLetters, readLetter } from './letters.ts';
import { SILENT_ROUNDS, StrandedJobs } from './stranded-jobs.ts';
import { runUpkeep } from './upkeep.ts';

const soon = { timeout: 30_000 };
const SECOND = 1 / 86_400;
const idsIn = async (log) => (await valuesIn(log, 'JOBS')).map(({ id }) => id);
const consumersOf = async (log) =>
  (await log.manager.consumers.list('JOBS').next()).flatMap(
    ({ config }) => config.durable_name ?? [],
  );
const bury = (log, seq, data) =>
  deadLetter(
    log,
    { subject: 'in.1.x', seq, data: Buffer.from(data), info: { stream: 'INBOX' } },
    new Error('Zoë:\n100% bad'),
  );

describe('Upkeep', () => {
  it('clears up after a host that has gone, loses no report, and lets trimming go on', async () => {
    const nats = await startNats();
    const gone = await startWorker(nats, undefined, { host: 'gone' });
    await publishJob(gone.log, job('done', { host: 'gone' }));
    await expect.poll(() => unsettled(gone.log, 'JOBS')).toBe(0);
    await gone.stop();
    await gone.log.close();

    const { log } = await startWorker(nats, undefined, { host: 'here' });
    const left = ['cancelled', 'finished', 'wanted', 'probe-1'].map((id) =>
      job(id, { host: 'gone' }),
    );
    await cancelJob(log, 'cancelled');
    await (await claim(log, left[1])).lease.finish(success('finished'));
    for (const each of [...left, job('later-1'), job('later-2')]) await publishJob(log, each);
    await expect.poll(() => reportsIn(log)).toContainEqual(success('later-2'));

    const stranded = new StrandedJobs(log);
    const [longAgo, now] = [new Date(0), new Date(Date.now() + 1000)];
    for (let round = 0; round < SILENT_ROUNDS; round++) await stranded.sweep(now);
    expect(await idsIn(log)).toHaveLength(7);

    await stranded.sweep(longAgo);
    await trim(log, 'JOBS', 1);
    expect(await idsIn(log)).toEqual(['wanted', 'later-1', 'later-2']);
    expect(await reportsIn(log)).toContainEqual(success('finished'));
    expect(await consumersOf(log)).toContain('git-gone');

    await stranded.sweep(now);
    await trim(log, 'JOBS', 1);
    expect(await idsIn(log)).toEqual(['later-2']);
    expect((await consumersOf(log)).sort()).toEqual(['git-any', 'git-here']);
    const message = expect.stringContaining('No service of host gone has come for this job');
    expect((await listLetters(log)).items).toMatchObject([
      { kind: 'job', job: 'wanted', cause: message },
    ]);
    expect((await reportsIn(log)).at(-1).data).toEqual({
      job: 'wanted',
      failure: { kind: 'setup', message },
    });

    const back = await startWorker(nats, undefined, { host: 'gone' });
    await publishJob(log, job('new', { host: 'gone' }));
    await expect.poll(() => reportsIn(log)).toContainEqual(success('new'));
    expect(back.runs.map(({ id }) => id)).toEqual(['new']);
  });

  it('removes only what has been given a term, and has outlived it', async () => {
    const log = await (await startNats()).connect();
    const entry = { time: new Date().toISOString(), source: 'a', kind: 'notice', text: 'old' };
    const name = { project: 'abc123', task: 'a' };
    await appendTranscript(log, name, entry);
    await bury(log, 1, '{}');
    const count = async (stream) => (await stateOf(log, stream)).messages;
    const start = (terms) =>
      stoppedAfterTest(runUpkeep(log, { BLOOM_UNCLAIMED_JOB_DAYS: 7, ...terms }));

    const first = await start({ BLOOM_DEAD_LETTER_DAYS: 3 * SECOND });
    await expect.poll(() => count('DEAD'), soon).toBe(0);
    await first.stop();
    expect(await count('TRANSCRIPT')).toBe(1);

    await appendTranscript(log, name, { ...entry, text: 'new' });
    await bury(log, 2, '{}');
    await start({ BLOOM_TRANSCRIPT_DAYS: 3 * SECOND });
    await expect.poll(() => valuesIn(log, 'TRANSCRIPT'), soon).toMatchObject([{ text: 'new' }]);
    expect(await count('DEAD')).toBe(1);
  });

  it('lists letters of any content by the page, and drops an object with its last letter', async () => {
    const log = await (await startNats()).connect();
    const large = 'x'.repeat(300_000);
    for (const [seq, data] of [large, 'null', large].entries()) await bury(log, seq, data);
    const { items, next } = await listLetters(log, { limit: 2 });
    expect(items).toMatchObject([{ id: 1, type: null, cause: 'Zoë:\n100% bad' }, { id: 2 }]);
    expect(await listLetters(log, { after: Number(next) })).toMatchObject({
      items: [{ id: 3 }],
      next: null,
    });

    await dropLetter(log, 1);
    expect((await readLetter(log, 3)).text).toBe(large);
    await dropLetter(log, 3);
    expect((await stateOf(log, 'OBJ_blobs')).bytes).toBeLessThan(2000);
  });
});
