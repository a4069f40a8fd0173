import type { ServerResponse } from 'node:http';
import { RefusalError, token } from '@bloom/contracts';
import { subjects } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  type CallToolResult,
  CancelledNotificationSchema,
  isJSONRPCRequest,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { holderOf } from '../guard.ts';
import { roleOf, type ToolCall } from './call.ts';
import { toolsFor } from './tools/catalogue.ts';

/** Clients that count from the last sign of progress then wait for as long as the owner takes. */
const PROGRESS_MS = 10_000;

const INSTRUCTIONS = {
  owner:
    'Bloom runs coding agents in isolated workspaces, and a Product Owner that plans whole projects. Name the project in every call that concerns one; project_list gives them. A tool that asks the owner waits for their answer in Bloom, which you cannot give.',
  agent:
    'These tools act on the Bloom workspace that you are working in. A tool that asks the owner waits for their answer.',
};

interface Exchange {
  session: string;
  response: ServerResponse;
  track: <T>(work: Promise<T>) => Promise<T>;
}

function refusal({ logger, request, signal }: ToolCall, tool: string, error: unknown) {
  const isMeant = error instanceof HttpProblem || error instanceof RefusalError;
  if (!isMeant && !signal.aborted)
    logger.error({ err: error, tool, reqId: request.id }, 'A tool failed');
  const text = isMeant
    ? error.message
    : `Bloom failed. Its log has the cause, under ${request.id}.`;
  return { isError: true, content: [{ type: 'text', text }] } satisfies CallToolResult;
}

function serverFor(call: ToolCall, track: Exchange['track']): McpServer {
  const role = roleOf(call.caller);
  const server = new McpServer(
    { name: 'bloom', version: '1' },
    { instructions: INSTRUCTIONS[role] },
  );
  for (const { name, run, ...described } of toolsFor(role)) {
    server.registerTool(name, described, async (args, { signal, _meta, sendNotification }) => {
      const own = { ...call, signal: AbortSignal.any([call.signal, signal]) };
      const progressToken = _meta?.progressToken;
      let progress = 0;
      const ticking = setInterval(() => {
        if (progressToken === undefined) return;
        const params = { progressToken, progress: ++progress };
        sendNotification({ method: 'notifications/progress', params }).catch(() => undefined);
      }, PROGRESS_MS);
      return track(run(own, args))
        .catch((error: unknown) => refusal(own, name, error))
        .finally(() => clearInterval(ticking));
    });
  }
  return server;
}

/** Answers one POST, with a server of its own. */
export async function exchange(call: ToolCall, { session, response, track }: Exchange) {
  const { caller, log, request, signal } = call;
  const server = serverFor(call, track);
  const close = () => void server.close();

  // A cancellation comes in another POST, perhaps to another replica.
  const subjectOf = (id?: RequestId) =>
    subjects.cancelCall(token(JSON.stringify([holderOf(caller), session, id])));
  server.server.setNotificationHandler(CancelledNotificationSchema, ({ params }) =>
    log.nats.publish(subjectOf(params.requestId)),
  );

  if (signal.aborted) return;
  const cancellation =
    isJSONRPCRequest(request.body) &&
    log.nats.subscribe(subjectOf(request.body.id), { callback: close });
  signal.addEventListener('abort', () => {
    if (cancellation) cancellation.unsubscribe();
    close();
  });
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await server.connect(transport);
  await transport.handleRequest(request.raw, response, request.body);
}
