import type { Question, TranscriptEntry } from '../api/resources.ts';

export interface EntryRow {
  key: string;
  entry: TranscriptEntry;
  /** What a tool call gave, once it has. */
  result?: string;
}
export type Row = EntryRow | { key: string; question: Question };

/** Some agents send these a line at a time. */
const RUNS_ON = new Set<TranscriptEntry['kind']>(['text', 'thinking', 'output']);

/** A transcript as it is read: results under their calls, and settled questions where they were asked. */
export function rowsOf(entries: TranscriptEntry[], settled: Question[]): Row[] {
  const rows: Row[] = [];
  const calls = new Map<string | undefined, EntryRow>();
  const unplaced = settled.toSorted((a, b) => a.askedAt.localeCompare(b.askedAt));
  const place = (questions: Question[]) =>
    rows.push(...questions.map((question) => ({ key: question.id, question })));

  entries.forEach((entry, index) => {
    const later = unplaced.findIndex(({ askedAt }) => askedAt >= entry.time);
    place(unplaced.splice(0, later < 0 ? unplaced.length : later));
    const { kind, source, call, text } = entry;
    const asked = kind === 'tool_result' && call !== undefined && calls.get(call);
    const last = rows.at(-1);
    if (asked) {
      asked.result = text;
    } else if (
      RUNS_ON.has(kind) &&
      last &&
      'entry' in last &&
      last.entry.kind === kind &&
      last.entry.source === source
    ) {
      last.entry = { ...last.entry, text: `${last.entry.text}\n${text}` };
    } else {
      const row = { key: String(index), entry };
      if (kind === 'tool_call') calls.set(call, row);
      rows.push(row);
    }
  });
  place(unplaced);
  return rows;
}

const TELLING = ['command', 'file_path', 'pattern', 'path', 'url', 'query', 'title'];

/** A tool's input by field, or null where the agent gave something other than a JSON object. */
export function fieldsOf(input: string): [string, string][] | null {
  if (!input.startsWith('{')) return null;
  try {
    return Object.entries(JSON.parse(input) as object).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value, null, 2),
    ]);
  } catch {
    return null;
  }
}

/** The one line that says most about a call. Paths in `folder` are named from its top. */
export function gistOf(input: string, folder: string | null): string {
  const fields = fieldsOf(input);
  const values = new Map(fields);
  const gist = fields ? (TELLING.map((name) => values.get(name)).find(Boolean) ?? '') : input;
  const [line = ''] = gist.split('\n', 1);
  return folder ? line.replaceAll(`${folder}/`, '') : line;
}
