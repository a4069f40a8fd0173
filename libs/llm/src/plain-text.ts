import type { Tokens } from '@bloom/contracts';
import { z } from 'zod';
import type { ModelReply, ModelRequest, Tool } from './model.ts';

// For servers that may not enforce a schema, show it to the model, or say what was used.

/** Prose has about four bytes to a token and code fewer. A budget should err on the safe side. */
const BYTES_PER_TOKEN = 3;

export const instructionsWith = ({ instructions, toolset }: ModelRequest, schema: unknown) =>
  `${instructions}\n\n${toolset ? 'Once you have no more use for tools, reply' : 'Reply'} with one JSON object and nothing else. It must fit this JSON Schema:\n${JSON.stringify(schema)}`;

export function inputSchemaOf({ input }: Tool) {
  const { properties, required } = z.toJSONSchema(input, { io: 'input' });
  return { type: 'object' as const, properties: properties as Record<string, object>, required };
}

export const promptOf = ({ background, prompt }: ModelRequest) =>
  [background, prompt].filter(Boolean).join('\n\n');

export function estimatedTokens(sent: string, received: string): Tokens {
  const count = (text: string) => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
  return { input: count(sent), output: count(received), cacheRead: 0, cacheWrite: 0 };
}

/** Local models often think aloud first, or put their JSON in a code block. */
export function readJson(text: string): ModelReply {
  const said = text.replace(/^\s*<think>[^]*?<\/think>/, '').trim();
  try {
    return { outcome: 'answered', json: JSON.parse(said.replace(/^```(?:json)?|```$/g, '')) };
  } catch {
    return { outcome: 'malformed' };
  }
}
