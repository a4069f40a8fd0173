// What the Product Owner is reading, a line for each step, while a command waits for it.
import type { TranscriptView } from '@bloom/contracts';
import { ApiError, type Client } from '../client/index.ts';
import { tell } from '../terminal/output.ts';
import { clip, oneLine } from '../terminal/text.ts';

const WIDTH = 100;

interface FeedOptions {
  id: string;
  fromStart?: boolean;
  signal: AbortSignal;
  patienceMs?: number;
}

/** Null for an entry that is no news of progress. */
export function progressLine({ kind, text, step }: TranscriptView): string | null {
  if (step) return clip(`  ${oneLine(step.doing)}`, WIDTH);
  return kind === 'notice' ? oneLine(text) : null;
}

/**
 * Shows each step once and in order, however often `follow` and `catchUp` overlap. Unless it is
 * `fromStart`, the first `catchUp` only finds the present.
 */
export function stepFeed(
  client: Client,
  { id, fromStart, signal, patienceMs }: FeedOptions,
  show: (line: string) => void,
) {
  let last = fromStart ? 0 : undefined;

  async function read(follow: 'true' | 'false') {
    let line: string | null = null;
    // An entry's id comes just after the entry.
    const onMark = (mark: string) => {
      if (last !== undefined && Number(mark) <= last) return;
      last = Number(mark);
      if (line) show(line);
    };
    const query = { follow, from: 'now', results: 'false' } as const;
    const request = { id, signal, query, lastEventId: last?.toString(), onMark, patienceMs };
    try {
      for await (const entry of client.stream('streamProductOwner', request)) {
        line = progressLine(entry);
      }
    } catch (error) {
      // As when the project is deleted. The command's own requests say what that means.
      if (!(error instanceof ApiError)) throw error;
    }
  }

  return { follow: () => read('true'), catchUp: () => read('false') };
}

/** Runs `wait`, and shows the steps that the Product Owner takes meanwhile. */
export async function showingSteps<T>(client: Client, id: string, wait: () => Promise<T>) {
  const over = new AbortController();
  const feed = stepFeed(client, { id, signal: over.signal }, tell);
  await feed.catchUp();
  // If Bloom goes away, `wait` fails too, and says so.
  feed.follow().catch(() => undefined);
  try {
    const result = await wait();
    await feed.catchUp();
    return result;
  } finally {
    over.abort();
  }
}
