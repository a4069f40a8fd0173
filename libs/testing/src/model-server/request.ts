import { createHash } from 'node:crypto';
import { z } from 'zod';
import { blocksOf } from '../messages-server.ts';

const Content = z.union([z.string(), z.array(z.looseObject({ type: z.string() }))]);
const Schema = z.record(z.string(), z.unknown());

const Request = z.looseObject({
  model: z.string(),
  max_tokens: z.int().positive(),
  system: Content.optional(),
  messages: z
    .array(z.looseObject({ role: z.enum(['user', 'assistant', 'system']), content: Content }))
    .min(1),
  tools: z.array(z.looseObject({ name: z.string(), input_schema: Schema.optional() })).optional(),
  output_config: z.looseObject({ format: z.looseObject({ schema: Schema }).nullish() }).optional(),
});

const MAX_CACHE_BREAKPOINTS = 4;
const UNSUPPORTED_KEYWORDS = [
  ...['oneOf', 'not', 'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
  ...['minLength', 'maxLength', 'maxItems'],
];

/** Why the real API would answer 400, as far as its rules are known here. */
export function problemWithRequest(request) {
  const { error } = Request.safeParse(request);
  if (error) return z.prettifyError(error);
  const { system, messages, tools = [], output_config: output } = request;
  const parts = [...tools, ...blocksOf(system), ...messages.flatMap((m) => blocksOf(m.content))];
  if (parts.filter((part) => part.cache_control).length > MAX_CACHE_BREAKPOINTS) {
    return `At most ${MAX_CACHE_BREAKPOINTS} blocks may have cache_control`;
  }
  if (messages.at(-1).role === 'assistant') return 'The last message may not be a prefill';
  const enforced = tools.filter(({ strict }) => strict).map((tool) => tool.input_schema);
  return openToolCall(messages) ?? [output?.format?.schema, ...enforced].flatMap(schemaFaults)[0];
}

function openToolCall(messages) {
  for (const [index, { content }] of messages.entries()) {
    const results = blocksOf(messages[index + 1]?.content).map((block) => block.tool_use_id);
    const call = blocksOf(content).find(
      ({ type, id }) => type === 'tool_use' && !results.includes(id),
    );
    if (call) return `messages.${index}: ${call.id} has no tool_result in the next message`;
  }
}

/** What structured output cannot enforce. */
function schemaFaults(schema) {
  if (!schema) return [];
  const { type, properties = {}, $defs = {}, anyOf = [], allOf = [], items } = schema;
  const unsupported = UNSUPPORTED_KEYWORDS.filter((keyword) => keyword in schema);
  if (schema.minItems > 1) unsupported.push('minItems above 1');
  const isOpen = [type].flat().includes('object') && schema.additionalProperties !== false;
  const inner = [...Object.values(properties), ...Object.values($defs), ...anyOf, ...allOf, items];
  return [
    ...unsupported.map((keyword) => `A schema may not have ${keyword}`),
    ...(isOpen ? ['An object in a schema needs additionalProperties: false'] : []),
    ...inner.flatMap(schemaFaults),
  ];
}

/** Claude Code's first block is for billing. It changes with each request, and no model sees it. */
export const systemBlocks = ({ system }) =>
  blocksOf(system).filter(({ text }) => !text?.startsWith('x-anthropic-billing-header:'));

/** What the model is shown. A retry may differ in all else, such as `stream` and `max_tokens`. */
export const promptOf = (request) => ({
  system: systemBlocks(request),
  messages: (request.messages ?? []).map(({ role, content }) => [role, blocksOf(content)]),
  tools: request.tools,
  toolChoice: request.tool_choice,
  format: request.output_config?.format,
});

const withoutCaching = (key, value) => (key === 'cache_control' ? undefined : value);

/** Equal for a request and its retry. */
export const fingerprintOf = (request) =>
  createHash('sha256')
    .update(JSON.stringify([request.model, promptOf(request)], withoutCaching))
    .digest('hex');
