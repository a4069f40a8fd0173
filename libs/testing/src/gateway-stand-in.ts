import { sendJson, startScriptedServer } from './messages-server.ts';

const TOKEN = 'stand-in-gateway-token';

const refusal = (type, message) => ({ ok: false, error: { type, message } });
const TOOL_FAILED = refusal('tool_error', 'tool execution failed');

/**
 * As `startMessagesServer`, for the OpenClaw gateway's `llm-task`. It answers as 2026.9.6 does, which
 * `npm run test:openclaw` holds to the same tests. `env` points Bloom at it, and `state` breaks it.
 */
export async function startGatewayStandIn(script) {
  const state = { ready: true, allowed: true };

  function ownAnswer({ url, headers }, body) {
    if (url === '/healthz') return [200, { ok: true, status: 'live' }];
    if (url === '/readyz') return [state.ready ? 200 : 503, { ready: state.ready }];
    if (headers.authorization !== `Bearer ${TOKEN}`)
      return [401, refusal('unauthorized', 'Unauthorized')];
    if (body?.tool !== 'llm-task' || !state.allowed)
      return [404, refusal('not_found', `Tool not available: ${body?.tool}`)];
    return body.args.prompt ? null : [500, TOOL_FAILED];
  }

  const { url, requests } = await startScriptedServer(script, {
    path: '/tools/invoke',
    intercept(incoming, body, response) {
      const answer = ownAnswer(incoming, body);
      if (answer) sendJson(response, ...answer);
      return answer !== null;
    },
    read: ({ args: { model, prompt }, idempotencyKey }) => ({
      model,
      idempotencyKey,
      system: prompt,
      messages: [{ role: 'user', content: prompt }],
    }),
    send(response, _, reply) {
      if (!('json' in reply)) return sendJson(response, 500, TOOL_FAILED);
      sendJson(response, 200, { ok: true, result: { details: { json: reply.json } } });
    },
  });
  return {
    url,
    requests,
    state,
    env: { OPENCLAW_GATEWAY_URL: url, OPENCLAW_GATEWAY_TOKEN: TOKEN },
  };
}
