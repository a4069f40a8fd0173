import { randomBytes } from 'node:crypto';
import { startNats } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { getBlob, putBlob } from './blobs.ts';
import { AGGREGATE } from './fixtures/notebook.ts';

describe('The object store', () => {
  it('keeps content once, by aggregate and hash, however many store it at once', async () => {
    const log = await (await startNats()).connect();
    const content = randomBytes(3_000_000);
    const read = await Promise.all(
      [1, 2, 3].map(async () => getBlob(log, await putBlob(log, AGGREGATE, content))),
    );
    expect(read.map((bytes) => bytes.equals(content))).toEqual([true, true, true]);
    expect(await log.objects.list()).toMatchObject([
      { name: expect.stringMatching(/^project\.abc123\/[0-9a-f]{64}$/), size: 3_000_000 },
    ]);
  });

  it('keeps nothing as nothing, stores again what was deleted, and names what it lacks', async () => {
    const log = await (await startNats()).connect();
    expect(await getBlob(log, await putBlob(log, AGGREGATE, ''))).toHaveLength(0);

    const ref = await putBlob(log, AGGREGATE, 'text');
    await log.objects.delete(ref.name);
    await expect(getBlob(log, ref)).rejects.toThrow(`The object store has no ${ref.name}`);
    expect(String(await getBlob(log, await putBlob(log, AGGREGATE, 'text')))).toBe('text');
  });
});
