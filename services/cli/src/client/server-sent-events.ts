/** An event with no `data` only says where to resume. Parsers made for browsers drop those. */
export interface ServerSentEvent {
  id?: string;
  data?: string;
}

/** Reads the stream as Bloom writes it: an `id` and at most one line of `data` to an event. */
export async function* readEvents({ body }: Response): AsyncGenerator<ServerSentEvent> {
  let unfinished = '';
  let event: ServerSentEvent = {};
  const decoder = new TextDecoder();
  for await (const chunk of body ?? []) {
    const lines = decoder.decode(chunk as Uint8Array, { stream: true }).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      if (line.startsWith('id: ')) event.id = line.slice(4);
      else if (line.startsWith('data: ')) event.data = line.slice(6);
      else if (line === '') {
        yield event;
        event = {};
      }
    }
  }
}
