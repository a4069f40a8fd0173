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

  const place: NewSessionRequest = { cwd: turn.cwd, mcpServers: serversFor(turn, can) };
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

/** The protocol makes HTTP optional, and stdio a duty. */
function serversFor({ bloom }: Turn, can?: AgentCapabilities): McpServer[] {
  if (!bloom.mcp) return [];
  const name = WORKSPACE_SERVER;
  if (can?.mcpCapabilities?.http) {
    const headers = [{ name: 'Authorization', value: `Bearer ${bloom.token}` }];
    return [{ type: 'http', name, url: bloom.mcp, headers }];
  }
  const env = [
    { name: 'BLOOM_URL', value: bloom.urlInside },
    { name: 'BLOOM_TOKEN', value: bloom.token },
  ];
  // The command must be an absolute path, and `bloom` is on the agent's PATH.
  return [{ name, command: '/usr/bin/env', args: ['bloom', 'mcp'], env }];
}
