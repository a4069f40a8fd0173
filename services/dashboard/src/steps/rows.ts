import type { Question, TranscriptEntry } from '../api/resources.ts';

export interface EntryRow {
  key: string;
  entry: TranscriptEntry;
  /** What a call gave, once it has. */
  result?: TranscriptEntry;
  /** What a command printed while it ran. */
  printed?: string;
  /** Where its speaker works, if that is known. */
  folder?: string;
}
export type Row = EntryRow | { key: string; question: Question };

/** Some agents send these a line at a time. */
const RUNS_ON = new Set<TranscriptEntry['kind']>(['text', 'thinking', 'output']);
/** A list draws whole rows, so endless output is cut into many. */
const MAX_JOINED_OUTPUT = 4000;

/** Bloom writes a command of its own, such as `setup`, as a notice, and another if it fails. */
const OWN_COMMAND = '$ ';
const OWN_FAILURE = 'The command ';

const asCall = (entry: TranscriptEntry): TranscriptEntry => ({
  ...entry,
  kind: 'tool_call',
  tool: 'execute',
  text: JSON.stringify({ command: entry.text.slice(OWN_COMMAND.length) }),
});

function runsOn(last: EntryRow, { kind, source }: TranscriptEntry): boolean {
  const isFull = kind === 'output' && last.entry.text.length > MAX_JOINED_OUTPUT;
  return RUNS_ON.has(kind) && last.entry.kind === kind && last.entry.source === source && !isFull;
}

/** A transcript as it is read: each call with its output and its result, and lines joined. */
export function rowsOf(entries: TranscriptEntry[], workspaceFolder?: string): EntryRow[] {
  const rows: EntryRow[] = [];
  // All three are by source, since roles work side by side and may use the same ids.
  const calls = new Map<string, EntryRow>();
  const commands = new Map<string, EntryRow>();
  const folders = new Map<string, string>();

  entries.forEach((given, index) => {
    const isOwn = given.kind === 'notice' && given.text.startsWith(OWN_COMMAND);
    const entry = isOwn ? asCall(given) : given;
    const { kind, source, call, text } = entry;
    const id = call === undefined ? '' : `${source} ${call}`;
    const [asked, command, last] = [calls.get(id), commands.get(source), rows.at(-1)];
    if (entry.folder) folders.set(source, entry.folder);

    if (kind === 'output' && command) {
      command.printed = command.printed === undefined ? text : `${command.printed}\n${text}`;
      return;
    }
    commands.delete(source);
    if (kind === 'tool_result' && asked) {
      asked.result = entry;
    } else if (kind === 'notice' && command && text.startsWith(OWN_FAILURE)) {
      const output = [command.printed, text].filter(Boolean).join('\n');
      Object.assign(command, {
        printed: undefined,
        result: { ...entry, text: output, failed: true },
      });
    } else if (last && runsOn(last, entry)) {
      last.entry = { ...last.entry, text: `${last.entry.text}\n${text}` };
    } else {
      const row = { key: String(index), entry, folder: folders.get(source) ?? workspaceFolder };
      if (kind === 'tool_call' && id) calls.set(id, row);
      if (kind === 'tool_call' && entry.tool === 'execute') commands.set(source, row);
      rows.push(row);
    }
  });
  return rows;
}

/** Puts each question where it was asked. */
export function withQuestions(rows: EntryRow[], questions: Question[]): Row[] {
  const unplaced = questions
    .toSorted((a, b) => a.askedAt.localeCompare(b.askedAt))
    .map((question) => ({ key: question.id, question }));
  const placed = rows.flatMap((row): Row[] => {
    const later = unplaced.findIndex(({ question }) => question.askedAt >= row.entry.time);
    return [...unplaced.splice(0, later < 0 ? unplaced.length : later), row];
  });
  return [...placed, ...unplaced];
}
