import { isUtf8 } from 'node:buffer';
import { z } from 'zod';

// The lines of a backup, as libs/backup/README.md describes them. Files that people keep are read with
// these, so a change that an older Bloom would misread raises FORMAT, and the old one stays readable.

export const FORMAT = 1;

export const Part = z.enum(['log', 'files']);
export type Part = z.infer<typeof Part>;

/** All that every format's first line has. */
export const Signature = z.object({ kind: z.literal('bloom-backup'), format: z.int().positive() });

export const Header = Signature.extend({
  bloom: z.string(),
  time: z.iso.datetime(),
  home: z.string(),
  parts: z.array(Part).min(1),
});
export type Header = z.infer<typeof Header>;

const sequence = z.int().nonnegative();
const mode = z.int().min(0).max(0o777);
const path = z.string();
const Bytes = z.union([z.object({ text: z.string() }), z.object({ base64: z.string() })]);
type Bytes = z.infer<typeof Bytes>;

export const StreamRecord = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('log'), created: z.string() }),
  z.object({
    kind: z.literal('message'),
    stream: z.string(),
    sequence,
    time: z.string(),
    subject: z.string(),
    headers: z.array(z.tuple([z.string(), z.array(z.string())])).optional(),
    data: Bytes,
  }),
  z.object({ kind: z.literal('stream'), stream: z.string(), last: sequence }),
  z.object({ kind: z.literal('relayed'), position: sequence }),
]);
export type StreamRecord = z.infer<typeof StreamRecord>;
export type Message = Extract<StreamRecord, { kind: 'message' }>;

export const FileRecord = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('folder'), path, mode }),
  z.object({ kind: z.literal('file'), path, mode, modified: z.number() }),
  z.object({ kind: z.literal('content'), data: Bytes }),
  z.object({ kind: z.literal('link'), path, target: z.string().min(1) }),
  z.object({ kind: z.literal('gone'), path }),
]);
export type FileRecord = z.infer<typeof FileRecord>;

export type BodyRecord = StreamRecord | FileRecord;

export const End = z.object({ kind: z.literal('end'), sha256: z.string() });

export const Line = z.discriminatedUnion('kind', [StreamRecord, FileRecord, End]);

const FILE_KINDS = new Set<string>(FileRecord.options.map(({ shape }) => shape.kind.value));

export const isFileRecord = (record: BodyRecord): record is FileRecord =>
  FILE_KINDS.has(record.kind);

/** As text where it is text, so that the file can be searched and compresses well. */
export function encode(data: Uint8Array): Bytes {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  const isText = isUtf8(bytes) && !bytes.includes(0);
  return isText ? { text: bytes.toString() } : { base64: bytes.toString('base64') };
}

export const decode = (data: Bytes) =>
  'text' in data ? Buffer.from(data.text) : Buffer.from(data.base64, 'base64');
