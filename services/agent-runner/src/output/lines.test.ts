import { once } from 'node:events';
import { Readable } from 'node:stream';
import { redactor } from '@bloom/sandbox';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readLines } from './lines.ts';

const SECRET = 'stand-in-sécret';

it('blanks out a secret wherever reads cut it, on a line of any length', async () => {
  const padding = fc.constantFrom(0, 10, 23_995, 31_995, 70_000).map((size) => 'x'.repeat(size));
  const cuts = fc.oneof(fc.integer({ min: 1, max: 20 }), fc.integer({ min: 31_990, max: 32_020 }));
  await fc.assert(
    fc.asyncProperty(padding, padding, cuts, async (before, after, cut) => {
      const bytes = Buffer.from(before + SECRET + after);
      const ends = [0, cut, before.length + (cut % 17), bytes.length].sort((a, b) => a - b);
      const reads = ends.slice(1).map((end, index) => bytes.subarray(ends[index], end));
      const stream = Readable.from(reads, { objectMode: false });
      let kept = '';
      readLines(stream, redactor([SECRET]), (text) => (kept += text));
      await once(stream, 'close');
      expect(kept).toBe(`${before}[redacted]${after}`);
    }),
    { seed: 4 },
  );
});
