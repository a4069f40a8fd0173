import type { Message, TranscriptEntry } from '../api/resources.ts';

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
