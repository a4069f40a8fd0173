import { createHash } from 'node:crypto';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { BodyRecord, Header } from './records.ts';

/** Each piece costs a trip to zlib's thread, so short lines travel together. */
const PIECE_CHARACTERS = 64 * 1024;

/** Writes the last line only if `records` ends well, so a backup that failed is never whole. */
export async function writeRecords(
  output: Writable,
  header: Header,
  records: AsyncIterable<BodyRecord> | Iterable<BodyRecord>,
  signal?: AbortSignal,
): Promise<void> {
  async function* pieces() {
    const hash = createHash('sha256');
    let piece = `${JSON.stringify(header)}\n`;
    for await (const record of records) {
      piece += `${JSON.stringify(record)}\n`;
      if (piece.length < PIECE_CHARACTERS) continue;
      hash.update(piece);
      yield piece;
      piece = '';
    }
    yield `${piece}${JSON.stringify({ kind: 'end', sha256: hash.update(piece).digest('hex') })}\n`;
  }
  await pipeline(pieces, createGzip({ level: 3 }), output, { signal });
}
