import {
  type AgentCapabilities,
  type ClientContext,
  type McpServer,
  methods,
  type NewSessionRequest,
  type NewSessionResponse,
  PROTOCOL_VERSION,
  RequestError,
} from '@agentclientprotocol/sdk/unstable';
import { JobFailure } from '@bloom/contracts';
import type { Turn } from '../engineer.ts';
import { WORKSPACE_SERVER } from '../workspace-tools.ts';
import { failureIn } from './failure.ts';
import type { Profile } from './known-agents.ts';

export type Session = NewSessionResponse & { resumed: boolean };

const PING_MS = 5000;

const { initialize, session: sessions } = methods.agent;

/** Goes on with the turn's session where the agent can, and otherwise starts one. */
export async function openSession(agent: ClientContext, turn: Turn, profile: Profile) {
  // Bloom offers no files or terminals: whatever the agent does, it does inside the sandbox.
  const { protocolVersion, agentCapabilities: can } = await agent.request(initialize, {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: {},
  });
  if (protocolVersion !== PROTOCOL_VERSION) {
    const message = `${profile.name} speaks ACP ${protocolVersion}; Bloom needs ${PROTOCOL_VERSION}.`;
    throw new JobFailure({ kind: 'setup', message });
  }

  const place: NewSessionRequest = { cwd: turn.cwd, mcpServers: await serversFor(turn, can) };
  const sessionId = turn.session;
  if (sessionId && (can?.sessionCapabilities?.resume || can?.loadSession)) {
    try {
      const found = can.sessionCapabilities?.resume
        ? await agent.request(sessions.resume, { ...place, sessionId })
        : await agent.request(sessions.load, { ...place, sessionId });
      return { ...found, sessionId, resumed: true };
    } catch (error) {
      if (!(error instanceof RequestError) || failureIn(error, profile)) throw error;
      turn.say({ kind: 'notice', text: 'The earlier session is gone, so a new one starts.' });
    }
  }
  return { ...(await agent.request(sessions.new, place)), resumed: false };
}

/** Some agents open no session when a server of theirs is down, so it is tried first. */
async function serversFor({ bloom, signal }: Turn, can?: AgentCapabilities): Promise<McpServer[]> {
  const { mcp: url, token } = bloom;
  if (!url || !can?.mcpCapabilities?.http) return [];
  const value = `Bearer ${token}`;
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      authorization: value,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }),
    signal: AbortSignal.any([signal, AbortSignal.timeout(PING_MS)]),
  }).catch(() => null);
  await response?.body?.cancel();
  if (!response?.ok) return [];
  return [{ type: 'http', name: WORKSPACE_SERVER, url, headers: [{ name: 'Authorization', value }] }];
}
