import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json as readJson } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

/**
 * A stand-in for Anthropic's Messages API on a loopback port, ended with the test.
 *
 * `script(request)` gets each parsed body and returns, or resolves to, one of:
 * - `{text}`, `{json}`, `{tool: {name, input}}` or `{tools: [...]}`, which may be combined, and may
 *   have `thinking`, `stopReason`, `usage` and `headers`;
 * - `{status, headers?, error}`, where `error` is a message or the API's `{type, message}`;
 * - `{hangUp: true}`, which drops the connection.
 *
 * `requests` holds the bodies so far. Each also has the request's `headers`, not enumerable.
 * If the script throws, the caller gets a 400 and the test fails when it ends. A script that takes
 * minutes passes its second argument, the response, to `keepWaiting`.
 */
export const startMessagesServer = (script, options = {}) =>
  startScriptedServer(script, {
    ...options,
    path: '/v1/messages',
    send(response, request, reply) {
      const message = messageFor(request, reply);
      if (request.stream) sendStream(response, message, reply.headers);
      else sendJson(response, 200, message, reply.headers);
    },
  });

const NO_THOUGHTS = { type: 'thinking', thinking: '', signature: 'x' };

/** Streams that `keepWaiting` has left in the middle of a thinking block. */
const stillThinking = new WeakSet();

/**
 * Starts a successful response and sends a sign of life at intervals, so that the client does not
 * time out. A whole message gets white space, which JSON may start with. A stream gets pings and,
 * where thinking is on, empty pieces of it: Claude Code gives up after ten minutes of pings alone.
 */
export function keepWaiting(request, response, { usage, everyMs }) {
  const thinks = request.stream && request.thinking && request.thinking.type !== 'disabled';
  if (request.stream) startStream(response, messageFor(request, { usage }));
  else response.writeHead(200, { 'content-type': 'application/json' }).flushHeaders();
  const [empty, piece] = inPieces(NO_THOUGHTS);
  const timer = setInterval(() => {
    if (response.writableEnded) return;
    if (!request.stream) return response.write('\n');
    sendEvent(response, 'ping');
    if (!thinks) return;
    if (!stillThinking.has(response)) {
      const content_block = { ...NO_THOUGHTS, ...empty };
      sendEvent(response, 'content_block_start', { index: 0, content_block });
      stillThinking.add(response);
    }
    sendEvent(response, 'content_block_delta', { index: 0, delta: piece });
  }, everyMs);
  response.on('close', () => clearInterval(timer));
}

/**
 * What every scripted API shares. `read` gives a body the shape of a Messages request, so that one
 * script serves them all. `intercept` answers a request that is not for the script, and says so.
 */
export async function startScriptedServer(
  script,
  { path, send, read = (body) => body, intercept = null, atEnd = onTestFinished, port = 0 },
) {
  const requests = [];
  const faults = [];

  async function answer(incoming, response) {
    const { pathname } = new URL(incoming.url, 'http://localhost');
    const body = await readJson(incoming).catch(() => null);
    if (intercept?.(incoming, body, response)) return;
    if (incoming.method !== 'POST' || pathname !== path) {
      return sendError(response, { status: 404, error: `Nothing is scripted at ${pathname}` });
    }
    if (!body) return sendError(response, { status: 400, error: 'The body is not JSON' });
    const request = Object.defineProperty(read(body), 'headers', { value: incoming.headers });
    requests.push(request);

    const reply = await script(request, response);
    if (reply.hangUp) return response.destroy();
    if (reply.status) return sendError(response, reply);
    send(response, request, reply);
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((fault) => {
      faults.push(fault);
      sendError(response, { status: 400, error: `The script failed: ${fault.message}` });
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  atEnd(() => {
    server.close().closeAllConnections();
    if (faults.length > 0) throw faults[0];
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

const textOf = (content) =>
  blocksOf(content)
    .flatMap((block) => block.text ?? [])
    .join('\n');

/** What a script most often wants to know of a request. */
export function readConversation(request) {
  const fromUser = request.messages.filter(({ role }) => role === 'user');
  const blocks = fromUser.flatMap(({ content }) => blocksOf(content));
  return {
    system: textOf(request.system),
    /** Everything that the user's side wrote, but for tools' results. */
    prompt: textOf(blocks),
    /** The results of tool calls, oldest first. */
    results: blocks
      .filter(({ type }) => type === 'tool_result')
      .map((block) => ({ text: textOf(block.content), isError: block.is_error === true })),
    tools: (request.tools ?? []).map(({ name }) => name),
  };
}

const newId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '')}`;

function messageFor(request, reply) {
  const text = 'json' in reply ? JSON.stringify(reply.json) : reply.text;
  const tools = reply.tools ?? (reply.tool ? [reply.tool] : []);
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model: request.model,
    content: [
      ...(reply.thinking ? [{ type: 'thinking', thinking: reply.thinking, signature: 'x' }] : []),
      ...(text === undefined ? [] : [{ type: 'text', text }]),
      ...tools.map((tool) => ({ type: 'tool_use', id: newId('toolu'), ...tool })),
    ],
    stop_reason: reply.stopReason ?? (tools.length > 0 ? 'tool_use' : 'end_turn'),
    stop_sequence: null,
    usage: {
      input_tokens: 100,
      output_tokens: 20,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 0,
      ...reply.usage,
    },
  };
}

export function sendJson(response, status, body, headers = {}) {
  if (!response.headersSent) {
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
  }
  response.end(JSON.stringify(body));
}

export function sendError(response, { status, headers, error }) {
  // The status has gone out as 200, so only a broken connection can tell the client of a failure.
  if (response.headersSent) return response.destroy();
  const detail = typeof error === 'string' ? { message: error } : error;
  const type = ERROR_TYPES[status] ?? 'api_error';
  sendJson(response, status, { type: 'error', error: { type, ...detail } }, headers);
}

const sendEvent = (response, type, data = {}) =>
  response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);

/** As the real API does, it gives the count of output tokens only in `message_delta`. */
function startStream(response, message, headers = {}) {
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
  const usage = { ...message.usage, output_tokens: 1 };
  sendEvent(response, 'message_start', {
    message: { ...message, content: [], stop_reason: null, usage },
  });
}

function sendStream(response, message, headers) {
  const { content, stop_reason, usage } = message;
  const send = (type, data = {}) => sendEvent(response, type, data);
  if (!response.headersSent) startStream(response, message, headers);
  const isThinking = stillThinking.has(response);
  (isThinking ? [NO_THOUGHTS, ...content] : content).forEach((block, index) => {
    const [empty, ...deltas] = inPieces(block);
    if (index > 0 || !isThinking) {
      send('content_block_start', { index, content_block: { ...block, ...empty } });
    }
    for (const delta of deltas) send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  });
  send('message_delta', {
    delta: { stop_reason, stop_sequence: null },
    usage: { output_tokens: usage.output_tokens },
  });
  send('message_stop');
  response.end();
}

function inPieces(block) {
  if (block.type === 'text') return [{ text: '' }, { type: 'text_delta', text: block.text }];
  if (block.type === 'tool_use') {
    return [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  }
  return [
    { thinking: '', signature: '' },
    { type: 'thinking_delta', thinking: block.thinking },
    { type: 'signature_delta', signature: block.signature },
  ];
}
