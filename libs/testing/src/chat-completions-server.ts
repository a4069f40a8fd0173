import { randomUUID } from 'node:crypto';
import { blocksOf, sendError, startScriptedServer } from './messages-server.ts';

const USAGE = { prompt_tokens: 100, completion_tokens: 20 };

/**
 * As `startMessagesServer`, for OpenAI's streamed chat completions; `url` ends in `/v1`. A reply has
 * `text`, `json`, `refusal`, `tool` or `tools`, and may have `finishReason` and `usage`, which null
 * leaves out. With `hangsUp` it takes no second request on a connection, as llama.cpp does.
 */
export async function startChatCompletionsServer(script, { hangsUp = false, ...options } = {}) {
  const used = new WeakSet();
  const { url, requests } = await startScriptedServer(script, {
    ...options,
    path: '/v1/chat/completions',
    intercept({ socket }, body, response) {
      if (hangsUp && used.has(socket)) return Boolean(response.destroy());
      used.add(socket);
      const error = body && faultIn(body);
      if (error) sendError(response, { status: 400, error });
      return Boolean(error);
    },
    read: (body) => ({
      ...body,
      system: body.messages.find(({ role }) => role === 'system')?.content,
      messages: body.messages.map(asMessagesHasIt),
      tools: body.tools?.map((tool) => tool.function),
    }),
    send(response, { model, stream_options: wanted, response_format: format }, reply) {
      const calls = reply.tools ?? (reply.tool ? [reply.tool] : []);
      if (format && calls.length > 0)
        throw new Error('A local model that is held to a schema can call no tool.');
      const { refusal, usage = USAGE } = reply;
      const { finishReason = calls.length > 0 ? 'tool_calls' : 'stop' } = reply;
      const text = ('json' in reply ? JSON.stringify(reply.json) : reply.text) ?? '';
      const send = (rest) =>
        response.write(
          `data: ${JSON.stringify({ id: 'chatcmpl-1', object: 'chat.completion.chunk', model, ...rest })}\n\n`,
        );
      const say = (delta, finish_reason = null) =>
        send({ choices: [{ index: 0, delta, finish_reason }] });

      response.writeHead(200, { 'content-type': 'text/event-stream' });
      say({ ...(!reply.withoutRole && { role: 'assistant' }), content: text.slice(0, 5), refusal });
      say({ content: text.slice(5) });
      calls.forEach(({ name, input }, index) => {
        const id = `call_${randomUUID()}`;
        say({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] });
        say({ tool_calls: [{ index, function: { arguments: JSON.stringify(input) } }] });
      });
      say({}, finishReason);
      if (usage && wanted?.include_usage) send({ choices: [], usage });
      response.end('data: [DONE]\n\n');
    },
  });
  return { url: `${url}/v1`, requests };
}

/** What OpenAI refuses. */
function faultIn({ tools, messages = [] }) {
  if (tools?.length === 0) return "Invalid 'tools': empty array.";
  const results = messages.filter(({ role }) => role === 'tool');
  if (results.some(({ content }) => blocksOf(content).some(({ type }) => type !== 'text')))
    return 'A message with the role "tool" can hold only text.';
  const calls = messages.flatMap(({ tool_calls: calls }) => calls ?? []);
  const open = calls.find(({ id }) => !results.some(({ tool_call_id: of }) => of === id));
  return open && `${open.id} has no response message.`;
}

function asMessagesHasIt({ role, content, tool_call_id: id }) {
  if (role !== 'tool') return { role, content };
  return { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] };
}
