import type { Message, TranscriptEntry } from '../api/resources.ts';

export interface Row {
  entry: TranscriptEntry;
  /** What a role's call gave, once it has. */
  result?: string;
}

/** Puts each role's results with its calls. Roles work side by side, and may use the same ids. */
export function withResults(entries: TranscriptEntry[]): Row[] {
  const rows: Row[] = [];
  const waiting = new Map<string, Row>();
  for (const entry of entries) {
    const key = `${entry.source} ${entry.call}`;
    const asked = entry.kind === 'tool_result' && waiting.get(key);
    if (asked) {
      asked.result = entry.text;
      waiting.delete(key);
      continue;
    }
    const row = { entry };
    if (entry.step) waiting.set(key, row);
    rows.push(row);
  }
  return rows;
}

/**
 * The Product Owner's entries, under the id of the next message that is not a person's, or under
 * null if none has come yet. A stretch in which it used no tool is left out.
 */
export function groupByReply(messages: Message[], entries: TranscriptEntry[]) {
  const replies = messages.filter(({ author }) => author !== 'owner');
  const groups = new Map<string | null, TranscriptEntry[]>();
  let next = 0;
  for (const entry of entries) {
    while ((replies[next]?.time ?? entry.time) < entry.time) next++;
    const id = replies[next]?.id ?? null;
    if (!groups.get(id)?.push(entry)) groups.set(id, [entry]);
  }
  return new Map([...groups].filter(([, group]) => group.some(({ step }) => step)));
}
