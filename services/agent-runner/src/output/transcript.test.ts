import { followTranscript } from '@bloom/event-log';
import { startNats, testLogger } from '@bloom/testing';
import { expect, it } from 'vitest';
import { Transcript } from './transcript.ts';

it("stores its last entries once the store takes writes, though its job's end did not wait", async () => {
  const log = await (await startNats()).connect();
  const limit = (bytes) =>
    log.manager.streams.update('TRANSCRIPT', { max_bytes: bytes, discard: 'new' });
  await limit(1);
  const job = { aggregate: 'project.abc123', logger: testLogger() };
  const transcript = new Transcript(log, job, { task: 'a', source: 'agent' }, (text) => text);
  transcript.notice('First');
  transcript.notice('Last');
  await transcript.close();

  await limit(-1);
  await transcript.stored();
  const texts = [];
  const whole = { after: 0, until: 2, signal: AbortSignal.timeout(60_000) };
  for await (const { entry } of followTranscript(log, { project: 'abc123', task: 'a' }, whole)) {
    texts.push(entry.text);
  }
  expect(texts).toEqual(['First', 'Last']);
});
