import {
  type ClientContext,
  methods,
  type NewSessionRequest,
  type NewSessionResponse,
  PROTOCOL_VERSION,
  RequestError,
  type SessionConfigOption,
} from '@agentclientprotocol/sdk/unstable';
import { JobFailure } from '@bloom/contracts';
import type { Turn } from '../engineer.ts';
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

  const place: NewSessionRequest = { cwd: turn.cwd, mcpServers: [] };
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

/** An agent may start in a mode that asks nothing, or that edits nothing, so Bloom always chooses. */
export async function setMode(
  agent: ClientContext,
  session: Session,
  profile: Profile,
  configured: string | undefined,
): Promise<void> {
  const { sessionId, modes } = session;
  const option = selector(session, 'mode');
  const offered = modes?.availableModes.map(({ id }) => id) ?? valuesOf(option);
  if (offered.length === 0 && !configured) return;

  const wanted = configured ? [configured] : profile.modes;
  const mode = wanted.find((id) => offered.includes(id));
  if (!mode) {
    const message =
      `${profile.name} has no mode "${wanted.join('" or "')}". In its entry under \`agents:\`, ` +
      (offered.length > 0 ? `set \`mode\` to one of: ${offered.join(', ')}.` : 'remove `mode`.');
    throw new JobFailure({ kind: 'setup', message });
  }
  if (option && !modes) {
    await agent.request(sessions.setConfigOption, { sessionId, configId: option.id, value: mode });
  } else {
    await agent.request(sessions.setMode, { sessionId, modeId: mode });
  }
}

/** Without its provider's prefix, as the price table names models. */
export const modelOf = (session: Session) =>
  selector(session, 'model')?.currentValue.replace(/^.*\//, '');

type Selector = Extract<SessionConfigOption, { type: 'select' }>;

const selector = ({ configOptions }: Session, category: string) =>
  configOptions?.find((it): it is Selector => it.type === 'select' && it.category === category);

const valuesOf = (option: Selector | undefined) =>
  (option?.options ?? []).flatMap((it) => ('group' in it ? it.options : it)).map((it) => it.value);
