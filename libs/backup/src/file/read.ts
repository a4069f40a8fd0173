import { createHash } from 'node:crypto';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { z } from 'zod';
import { BackupError, codeOf, damaged, newer } from '../errors.ts';
import { type BodyRecord, FORMAT, Header, Line, Signature } from './records.ts';

/** Above a message of NATS's 1 MiB with every byte escaped. */
const MAX_LINE_BYTES = 16 * 1024 * 1024;
const NEWLINE = 0x0a;

const noBackup = () =>
  new BackupError('That is not a Bloom backup. Name a file as `bloom backup` wrote it, gzipped.');

/** Each with its newline. */
async function* linesOf(input: Readable): AsyncGenerator<Buffer> {
  // The loop below meets the same error.
  const text = pipeline(input, createGunzip({ chunkSize: 256 * 1024 }), () => {});
  let rest: Buffer = Buffer.alloc(0);
  try {
    for await (const chunk of text) {
      rest = Buffer.concat([rest, chunk as Buffer]);
      for (let end; (end = rest.indexOf(NEWLINE) + 1) > 0; rest = rest.subarray(end)) {
        yield rest.subarray(0, end);
      }
      if (rest.length > MAX_LINE_BYTES) throw damaged('a line is over 16 MiB');
    }
  } catch (error) {
    if (!codeOf(error).startsWith('Z_')) throw error;
    const { message } = error as Error;
    throw message === 'incorrect header check' ? noBackup() : damaged(message, error);
  }
  if (rest.length > 0) yield rest;
}

function parse<T>(schema: z.ZodType<T>, line: Buffer): T | undefined {
  try {
    return schema.parse(JSON.parse(line.toString()));
  } catch {
    return undefined;
  }
}

/**
 * Gives each record to `take`, and resolves only if the file was whole and unaltered. That is known
 * at its end, so what `take` did counts for nothing until then.
 */
export async function readRecords(
  input: Readable,
  take: (record: BodyRecord) => void | Promise<void>,
): Promise<{ header: Header; sha256: string }> {
  const hash = createHash('sha256');
  let header: Header | undefined;
  let sha256: string | undefined;
  let number = 0;
  for await (const line of linesOf(input)) {
    number++;
    if (sha256) throw damaged('something follows its last line');
    if (!header) header = readHeader(line);
    else {
      const record = parse(Line, line);
      if (!record) throw damaged(`line ${number} is not a record`);
      if (record.kind !== 'end') await take(record);
      else if (record.sha256 === hash.copy().digest('hex')) sha256 = record.sha256;
      else throw damaged('its checksum does not match');
    }
    hash.update(line);
  }
  if (!header) throw noBackup();
  if (!sha256) throw damaged('its last line is missing');
  return { header, sha256 };
}

function readHeader(line: Buffer): Header {
  const signature = parse(Signature, line);
  if (!signature) throw noBackup();
  if (signature.format > FORMAT) throw newer(`format ${signature.format}`);
  const header = parse(Header, line);
  if (!header) throw damaged('its first line is incomplete');
  return header;
}
