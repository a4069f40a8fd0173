import { startScriptedServer } from './messages-server.ts';

const USAGE = { prompt_tokens: 100, completion_tokens: 20 };

/**
 * As `startMessagesServer`, for OpenAI's streamed chat completions; `url` ends in `/v1`. A reply has
 * `text`, `json` or `refusal`, and may have `finishReason` and `usage`, which null leaves out.
 */
export async function startChatCompletionsServer(script, options = {}) {
  const { url, requests } = await startScriptedServer(script, {
    ...options,
    path: '/v1/chat/completions',
    read: (body) => ({
      ...body,
      system: body.messages.find(({ role }) => role === 'system')?.content,
    }),
    send(response, { model, stream_options: wanted }, reply) {
      const { refusal, finishReason = 'stop', usage = USAGE } = reply;
      const text = ('json' in reply ? JSON.stringify(reply.json) : reply.text) ?? '';
      const send = (rest) =>
        response.write(
          `data: ${JSON.stringify({ id: 'chatcmpl-1', object: 'chat.completion.chunk', model, ...rest })}\n\n`,
        );
      const say = (delta, finish_reason = null) =>
        send({ choices: [{ index: 0, delta, finish_reason }] });

      response.writeHead(200, { 'content-type': 'text/event-stream' });
      say({ role: 'assistant', content: text.slice(0, 5), refusal });
      say({ content: text.slice(5) });
      say({}, finishReason);
      if (usage && wanted?.include_usage) send({ choices: [], usage });
      response.end('data: [DONE]\n\n');
    },
  });
  return { url: `${url}/v1`, requests };
}
