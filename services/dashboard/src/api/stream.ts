import { createParser } from 'eventsource-parser';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;
/** Bloom sends a comment every 15 s, so a longer silence is a connection that has died unnoticed. */
const SILENCE_MS = 40_000;

export interface Following<T> {
  signal: AbortSignal;
  /** The id of the last item that the caller has. */
  after?: string;
  onItems: (items: T[], lastId: string) => void;
  /** For an event that has a type, and so is no item. */
  onOther?: (type: string, data: unknown) => void;
  onConnection?: (open: boolean) => void;
  /** Bloom will not serve this stream, so it is not asked again. */
  onRefusal?: (response: Response) => void;
}

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Follows server-sent events, resuming after the last whole one on whichever replica answers.
 * `EventSource` would do, but it gives up for good at the first 502 or 503 of a restart.
 */
export async function follow<T>(url: string, following: Following<T>): Promise<void> {
  const { signal, onItems, onOther, onConnection, onRefusal } = following;
  let lastId = following.after;
  let wait = FIRST_PAUSE_MS;

  async function read(body: NonNullable<Response['body']>, heard: () => void) {
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    let items: T[] = [];
    const parser = createParser({
      onEvent({ id, event: type, data }) {
        if (type) onOther?.(type, JSON.parse(data));
        else items.push(JSON.parse(data) as T);
        lastId = id;
      },
    });
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      heard();
      parser.feed(chunk.value);
      if (items.length > 0 && lastId && !signal.aborted) onItems(items, lastId);
      items = [];
    }
  }

  while (!signal.aborted) {
    const silence = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const heard = () => {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), SILENCE_MS);
    };
    try {
      heard();
      const response = await fetch(url, {
        headers: lastId ? { 'last-event-id': lastId } : {},
        signal: AbortSignal.any([signal, silence.signal]),
      });
      if (response.ok && response.body) {
        wait = FIRST_PAUSE_MS;
        onConnection?.(true);
        await read(response.body, heard);
      } else if (response.status < 500 && response.status !== 429) {
        return onRefusal?.(response);
      }
    } catch {
      // A cut connection is routine, and the loop opens another.
    } finally {
      clearTimeout(timer);
    }
    if (signal.aborted) return;
    onConnection?.(false);
    await pause(wait);
    wait = Math.min(wait * 2, LONGEST_PAUSE_MS);
  }
}
