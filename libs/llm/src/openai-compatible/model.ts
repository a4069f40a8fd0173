import { JobFailure } from '@bloom/contracts';
import OpenAI, { APIConnectionError, APIError } from 'openai';
import { zodResponseFormat } from 'openai/helpers/zod';
import type { Image, Model, ModelReply, Tool, Toolset } from '../model.ts';
import { inputSchemaOf, instructionsWith, promptOf } from '../plain-text.ts';
import { openAiFailure } from './failure.ts';
import { Heard } from './heard.ts';
import { withLengthsInWords } from './schema.ts';

type Message = OpenAI.ChatCompletionMessageParam;

/** Node's fetch waits five minutes for headers, and a local model may write for longer. */
const STREAMED = { stream: true, stream_options: { include_usage: true } } as const;

interface Options {
  model: string;
  /** Local servers need none. */
  apiKey: string | undefined;
  baseURL: string;
}

interface Asking {
  client: OpenAI;
  model: string;
  messages: Message[];
  signal: AbortSignal;
  charge: (heard: Heard) => Promise<void>;
}

export function openAiCompatibleModel({ model, apiKey, baseURL }: Options): Model {
  const { host } = new URL(baseURL);
  // The nulls keep the SDK from reading this process's environment.
  const unset = { adminAPIKey: null, organization: null, project: null };
  const client = new OpenAI({
    apiKey: apiKey ?? 'none',
    baseURL,
    maxRetries: 0,
    // llama.cpp hangs up after a stream without warning, which fails a request that follows at once.
    defaultHeaders: { connection: 'close' },
    ...unset,
  });

  return {
    async ask(request, { signal, spend }) {
      const { type, json_schema } = withLengthsInWords(zodResponseFormat(request.schema, 'reply'));
      const messages: Message[] = [
        // llama.cpp enforces the schema, but never shows it to the model.
        { role: 'system', content: instructionsWith(request, json_schema.schema) },
        userMessage(promptOf(request), request.images ?? []),
      ];
      const charge = ({ tokens }: Heard) => spend({ provider: 'openai-compatible', model, tokens });
      const asking = { client, model, messages, signal, charge };
      try {
        const reply = await (request.toolset
          ? askWithTools(asking, request.toolset)
          : askOnce(asking, { type, json_schema }));
        if (!reply) throw new Error(`${host} ended its reply before the model had finished.`);
        return reply;
      } catch (cause) {
        if (cause instanceof APIConnectionError)
          throw new Error(`Cannot reach ${host}. Is the server running?`, { cause });
        const failure = openAiFailure(cause, model, host);
        throw failure ? new JobFailure(failure, { cause }) : cause;
      }
    },
  };
}

function userMessage(text: string, images: Image[]): Message {
  if (images.length === 0) return { role: 'user', content: text };
  const pictures = images.map(({ mediaType, base64 }) => ({
    type: 'image_url' as const,
    image_url: { url: `data:${mediaType};base64,${base64}` },
  }));
  return { role: 'user', content: [...pictures, { type: 'text', text }] };
}

const textOf = (messages: Message[]) =>
  messages
    .flatMap(({ content }) =>
      Array.isArray(content) ? content.map((part) => ('text' in part ? part.text : '')) : content,
    )
    .join('');

/** Null where the stream ended early. */
async function askOnce(
  { client, model, messages, signal, charge }: Asking,
  response_format: OpenAI.ResponseFormatJSONSchema,
): Promise<ModelReply | null> {
  const body = { model, messages, response_format, ...STREAMED };
  const stream = await client.chat.completions.create(body, { signal });
  const heard = new Heard(textOf(messages));
  try {
    for await (const chunk of stream) {
      heard.add(chunk);
      if (heard.isTooLong) return heard.reply;
    }
    // The SDK ends an aborted stream as if it were whole.
    signal.throwIfAborted();
    return heard.stop ? heard.reply : null;
  } finally {
    await charge(heard);
  }
}

/**
 * Sends no `response_format`: a local server enforces that on every token, and its model could then
 * call no tool. The schema is in the instructions.
 */
async function askWithTools(asking: Asking, toolset: Toolset): Promise<ModelReply | null> {
  const { client, model, messages, signal, charge } = asking;
  /** The latest call, and whether it is still to be charged. */
  const call: { heard?: Heard; isOpen: boolean } = { isOpen: false };
  let charged = Promise.resolve();
  let verdict = Promise.resolve(true);
  const images: Image[] = [];

  const tools = toolset.tools.map((tool) => runnable(tool, images));
  const runner = client.chat.completions.runTools(
    { model, messages, tools, ...STREAMED },
    {
      signal,
      maxChatCompletions: Infinity,
      async afterCompletion() {
        if (!call.heard?.callsTools) return;
        // A tool's own message can hold only text.
        if (images.length > 0) runner.messages.push(userMessage('The images.', images.splice(0)));
        verdict = charged.then(() => toolset.mayGoOn());
        if (!(await verdict)) runner.abort();
      },
    },
  );
  runner.on('chunk', (chunk) => {
    if (!call.heard || !call.isOpen) call.heard = new Heard(textOf(runner.messages));
    call.isOpen = true;
    call.heard.add(chunk);
    if (call.heard.isTooLong) runner.abort();
  });
  runner.on('chatCompletion', () => {
    const { heard } = call;
    if (heard?.callsTools) toolset.hear(heard.answer);
    if (heard) charged = charge(heard);
    // It is awaited later, and must not count as unhandled until then.
    charged.catch(() => undefined);
    call.isOpen = false;
  });

  try {
    await runner.done();
  } catch (error) {
    signal.throwIfAborted();
    if (!(await verdict)) return { outcome: 'unfinished' };
    const heard = call.isOpen ? call.heard : undefined;
    if (heard?.isTooLong) return heard.reply;
    if (!heard || error instanceof APIError) throw error;
    if (!heard.stop) return null;
    // The SDK's loop is stricter about a stream's form than some servers are.
    if (heard.callsTools) return { outcome: 'unsupported', lacks: 'tools' };
  } finally {
    await charged;
    if (call.heard && call.isOpen) await charge(call.heard);
  }
  return call.heard?.reply ?? null;
}

const runnable = (tool: Tool, images: Image[]) => ({
  type: 'function' as const,
  function: {
    name: tool.name,
    description: tool.description,
    parameters: withLengthsInWords(inputSchemaOf(tool)),
    parse: (text: string) => JSON.parse(text || '{}') as object,
    async function(input: object) {
      const { text, image } = await tool.run(input);
      if (image) images.push(image);
      return text;
    },
  },
});
