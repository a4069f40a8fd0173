import { startNats } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { appendTranscript, followTranscript, transcriptEnd } from './transcripts.ts';

const name = { project: 'abc123', task: 'écran.v2' };
const entry = (text) => ({ time: new Date().toISOString(), kind: 'output', source: 'a', text });

describe('A transcript', () => {
  it('is followed with no gap and no repeat, through a kill of the server', async () => {
    const nats = await startNats();
    const log = await nats.connect();
    expect(await transcriptEnd(log, name)).toBe(0);
    const stop = new AbortController();
    const seen = [];
    const following = (async () => {
      for await (const read of followTranscript(log, name, { after: 0, signal: stop.signal })) {
        seen.push(read.entry.text);
      }
    })();

    await appendTranscript(log, name, entry('before'));
    await appendTranscript(log, { ...name, task: 'écran' }, entry('of another task'));
    await expect.poll(() => seen).toEqual(['before']);
    await nats.kill();
    await nats.start();
    await appendTranscript(await nats.connect(), name, entry('after'));
    await expect.poll(() => seen).toEqual(['before', 'after']);

    stop.abort();
    await following;
    expect(await transcriptEnd(log, name)).toBe(3);
  });

  it('keeps both ends of a very long entry, and says what is left out', async () => {
    const log = await (await startNats()).connect();
    await appendTranscript(log, name, entry(`${'x'.repeat(2_032_000)}${'y'.repeat(32_000)}`));
    const options = { after: 0, until: 1, signal: new AbortController().signal };
    const { value } = await followTranscript(log, name, options).next();
    expect(value.entry.text).toBe(
      `${'x'.repeat(32_000)}\n[2000000 characters left out]\n${'y'.repeat(32_000)}`,
    );
  });
});
