import type { DecisionRecord } from '@bloom/contracts';
import { splitFrontMatter } from './front-matter.ts';
import { asId, idOf, MOST_RECORD_BYTES } from './names.ts';
import { parseOwn } from './own-format.ts';
import { parsePeoples } from './peoples-formats.ts';

interface Reading {
  record: DecisionRecord;
  supersededBy: string[];
}

function read(path: string, text: string): Reading | null {
  const id = idOf(path);
  if (id === null || Buffer.byteLength(text) > MOST_RECORD_BYTES) return null;
  const parts = splitFrontMatter(text);
  const own = parseOwn(parts);
  if (own) return { record: { id, path, format: 'bloom', ...own }, supersededBy: [] };
  const peoples = parsePeoples(parts);
  if (typeof peoples === 'string') return null;
  const { supersededBy, ...record } = peoples;
  return { record: { id, path, ...record }, supersededBy };
}

/** One file, in any format. Null, and never an error, where it cannot be read as a record. */
export const parseRecord = (path: string, text: string) => read(path, text)?.record ?? null;

/** What keeps a file's text from being read as a record, if anything. */
export function whyNoRecord(text: string): string | undefined {
  const parts = splitFrontMatter(text);
  const parsed = parseOwn(parts) ?? parsePeoples(parts);
  return typeof parsed === 'string' ? parsed : undefined;
}

/** The records among `files`, with each "superseded by" turned into its successor's edge. */
export function readRecords(files: readonly { path: string; text: string }[]): DecisionRecord[] {
  const readings = files.flatMap(({ path, text }) => read(path, text) ?? []);
  return readings.map(({ record }) => {
    const stated = record.supersedes.map((id) => (/^\d{1,6}$/.test(id) ? asId(id) : id));
    const implied = readings
      .filter(({ supersededBy }) => supersededBy.includes(record.id))
      .map((older) => older.record.id);
    const supersedes = [...new Set([...stated, ...implied])].filter((id) => id !== record.id);
    return { ...record, supersedes };
  });
}
