import Anthropic from '@anthropic-ai/sdk';
import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import type { BetaRunnableTool } from '@anthropic-ai/sdk/lib/tools/BetaRunnableTool';
import { ToolError } from '@anthropic-ai/sdk/lib/tools/ToolError';
import { JobFailure } from '@bloom/contracts';
import { z } from 'zod';
import { imageBlock, textBlock, tokensOf, unusableReply } from '../messages-api.ts';
import type { Model, ModelReply, ModelRequest, Tool } from '../model.ts';
import { inputSchemaOf } from '../plain-text.ts';
import { anthropicFailure } from './failure.ts';

/** Thinking counts too. Every current model allows at least this many. */
const MAX_OUTPUT_TOKENS = 64_000;
const WITHOUT_ADAPTIVE_THINKING = /-4-5\b/;
const CACHED = { cache_control: { type: 'ephemeral' } } as const;

type Message = Anthropic.Beta.BetaMessage;

interface Options {
  model: string;
  apiKey: string;
  baseURL: string | undefined;
}

export function anthropicModel({ model, apiKey, baseURL }: Options): Model {
  // The nulls keep the SDK from reading this process's environment.
  const client = new Anthropic({
    apiKey,
    authToken: null,
    baseURL: baseURL ?? null,
    maxRetries: 0,
  });

  return {
    async ask(request, { signal, spend }) {
      const { toolset } = request;
      const runner = client.beta.messages.toolRunner(parameters(model, request), { signal });
      try {
        for await (const stream of runner) {
          let soFar: Message | undefined;
          stream.on('streamEvent', (_, snapshot) => (soFar = snapshot));
          const message = await stream.finalMessage().finally(async () => {
            if (soFar) await spend({ provider: 'anthropic', model, tokens: tokensOf(soFar.usage) });
          });
          if (!toolset || message.stop_reason !== 'tool_use') return replyOf(message);
          toolset.hear(textOf(message));
          // The loop would run them itself, but would then call the model without asking.
          if (!(await runner.generateToolResponse())) break;
          if (!(await toolset.mayGoOn())) return { outcome: 'unfinished' };
        }
        return { outcome: 'malformed' };
      } catch (cause) {
        const failure = anthropicFailure(cause, model);
        throw failure ? new JobFailure(failure, { cause }) : cause;
      }
    },
  };
}

function parameters(model: string, request: ModelRequest) {
  const { toolset, instructions, background, images = [], prompt } = request;
  // The API enforces few bounds, so the SDK writes them into descriptions. Its `zodOutputFormat`
  // would share parts by `$ref`, and drop the bounds beside those.
  const schema = transformJSONSchema(z.toJSONSchema(request.schema));
  const content = [
    ...(background ? [{ ...textBlock(background), ...CACHED }] : []),
    ...images.map(imageBlock),
    textBlock(prompt),
  ];
  return {
    model,
    max_tokens: MAX_OUTPUT_TOKENS,
    ...(!WITHOUT_ADAPTIVE_THINKING.test(model) && { thinking: { type: 'adaptive' as const } }),
    output_config: { format: { type: 'json_schema' as const, schema } },
    tools: (toolset?.tools ?? []).map(runnable),
    system: [{ ...textBlock(instructions), ...CACHED }],
    messages: [{ role: 'user' as const, content }],
    // Caches up to the last message, so that each call of the loop pays only for what is new.
    ...(toolset && CACHED),
    stream: true as const,
    // A thread would keep the owner's code on the provider's server.
    thread: false as const,
  };
}

const runnable = (tool: Tool): BetaRunnableTool<unknown> => ({
  name: tool.name,
  description: tool.description,
  input_schema: inputSchemaOf(tool),
  parse: (input) => input,
  async run(input) {
    const { text, image, isError } = await tool.run(input);
    if (isError) throw new ToolError(text);
    return image ? [textBlock(text), imageBlock(image)] : text;
  },
});

const textOf = ({ content }: Message) =>
  content.map((block) => (block.type === 'text' ? block.text : '')).join('');

function replyOf(message: Message): ModelReply {
  const unusable = unusableReply(message.stop_reason);
  if (unusable) return unusable;
  try {
    return { outcome: 'answered', json: JSON.parse(textOf(message)) };
  } catch {
    return { outcome: 'malformed' };
  }
}
