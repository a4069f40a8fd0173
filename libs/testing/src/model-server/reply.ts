import { Ajv2020 } from 'ajv/dist/2020.js';
import { z } from 'zod';

const Reply = z.strictObject({
  text: z.string().min(1).optional(),
  json: z.json().optional(),
  tools: z
    .array(z.strictObject({ name: z.string(), input: z.record(z.string(), z.json()) }))
    .min(1)
    .optional(),
  stopReason: z.enum(['refusal', 'max_tokens']).optional(),
});

/** What a reply to this request may hold. */
export function replyRules({ tools = [], tool_choice: choice, output_config: output }) {
  const callable = choice?.type === 'none' ? [] : tools;
  return {
    schema: output?.format?.schema,
    tools: choice?.type === 'tool' ? tools.filter(({ name }) => name === choice.name) : callable,
    mustCall: choice?.type === 'tool' || choice?.type === 'any',
  };
}

/** A reply's file as `{reply}`, or `{problem}` if the real API could not have sent it. */
export function readReply(bytes, request) {
  let written;
  try {
    written = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    return { problem: `The reply is not complete JSON in UTF-8: ${error.message}` };
  }
  const { data: reply, error } = Reply.safeParse(written);
  if (error) {
    const keys = Object.keys(Reply.shape).join(', ');
    return { problem: `A reply is an object with some of ${keys}.\n${z.prettifyError(error)}` };
  }
  const problem = brokenRule(reply, replyRules(request));
  return problem ? { problem } : { reply };
}

/**
 * The real API constrains a model to the reply's schema, to `tool_choice`, and to the schemas of
 * strict tools. It lets every other mistake through to the client, and so does this.
 */
function brokenRule(reply, { schema, tools, mustCall }) {
  const hasJson = 'json' in reply;
  if (hasJson && reply.text) return 'Give "text" or "json", not both.';
  if (reply.tools && tools.length === 0) return 'This request allows no tool calls.';
  if (reply.stopReason) return null;
  if (!hasJson && !reply.text && !reply.tools) return 'The reply is empty.';
  if (mustCall && !reply.tools?.every((call) => tools.some(({ name }) => name === call.name))) {
    return `This request needs a call of ${tools.map(({ name }) => name).join(' or ')}.`;
  }
  for (const { name, input } of reply.tools ?? []) {
    const tool = tools.find((each) => each.name === name);
    const problem = tool?.strict && mismatch(tool.input_schema, input, `The input of ${name}`);
    if (problem) return problem;
  }
  if (!schema) return null;
  if (hasJson) return mismatch(schema, reply.json, '"json"');
  return reply.tools ? null : 'This request has a schema, so give "json" in place of "text".';
}

function mismatch(schema, value, what) {
  const ajv = new Ajv2020({
    allErrors: true,
    strict: false,
    validateSchema: false,
    validateFormats: false,
  });
  try {
    if (ajv.validate(schema, value)) return null;
  } catch (error) {
    return `${what} cannot be checked, as the request's schema is faulty: ${error.message}`;
  }
  const lines = ajv.errors.map(
    ({ instancePath, message, params }) =>
      `  ${instancePath || '/'} ${message} ${JSON.stringify(params)}`,
  );
  return [`${what} does not fit its schema:`, ...lines].join('\n');
}
