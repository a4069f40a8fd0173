import { MCP_PATH, MCP_ROLE_HEADER } from '@bloom/contracts';
import { readEnvironment } from '@bloom/settings';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CancelledNotificationSchema,
  ErrorCode,
  isJSONRPCRequest,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type JSONRPCRequest,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { readEvents } from '../client/server-sent-events.ts';
import { tell } from '../terminal/output.ts';
import { findSender } from './sender.ts';

const CUT =
  'Bloom cut this call short: it stopped, or the token was revoked. The call may have taken effect.';
/** What a call that is under way has left once the client has closed its end. */
const PARTING_MS = 5000;

/**
 * Passes each request on stdin to Bloom as a POST of its own, and its answers to stdout. Bloom
 * keeps nothing between requests, so a client's connection outlives a restart.
 */
export async function bridge(): Promise<void> {
  const env = readEnvironment();
  if (process.stdin.isTTY)
    tell('This is for an MCP client to run. See `bloom mcp connect --help`.');
  const send = await findSender(env);
  const stdio = new StdioServerTransport();
  const headers = {
    accept: 'application/json, text/event-stream',
    ...(env.BLOOM_BRIDGE_ROLE && { [MCP_ROLE_HEADER]: env.BLOOM_BRIDGE_ROLE }),
  };
  const running = new Map<RequestId, AbortController>();

  async function pass(body: JSONRPCRequest, signal: AbortSignal): Promise<void> {
    const response = await send({ method: 'POST', path: MCP_PATH, headers, body, signal });
    try {
      let answered = false;
      for await (const { data } of readEvents(response)) {
        if (!data) continue;
        const message = JSONRPCMessageSchema.parse(JSON.parse(data));
        answered ||= 'id' in message;
        await stdio.send(message);
      }
      if (answered) return;
    } catch (cause) {
      throw new Error(CUT, { cause });
    }
    throw new Error(CUT);
  }

  async function answer(request: JSONRPCRequest): Promise<void> {
    const { id } = request;
    const call = new AbortController();
    running.set(id, call);
    try {
      await pass(request, call.signal);
    } catch (cause) {
      const error = { code: ErrorCode.InternalError, message: (cause as Error).message };
      if (!call.signal.aborted) await stdio.send({ jsonrpc: '2.0', id, error });
    } finally {
      running.delete(id);
    }
  }

  // Hanging up is how a call is cancelled, and Bloom has no use for any other notification.
  stdio.onmessage = (message: JSONRPCMessage) => {
    if (isJSONRPCRequest(message)) return void answer(message);
    const cancelled = CancelledNotificationSchema.safeParse(message).data?.params.requestId;
    if (cancelled !== undefined) running.get(cancelled)?.abort();
  };
  stdio.onerror = (error) => tell(`That is no MCP message: ${error.message}`);
  // Or a question would stay open, and its answer act, for a client that has gone.
  process.stdin.once('end', () => {
    setTimeout(() => running.forEach((call) => call.abort()), PARTING_MS).unref();
  });
  await stdio.start();
}
