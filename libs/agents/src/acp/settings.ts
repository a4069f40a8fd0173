import {
  type ClientContext,
  methods,
  type SessionConfigOption,
  type SetSessionConfigOptionResponse,
} from '@agentclientprotocol/sdk/unstable';
import { JobFailure, type SessionSettings } from '@bloom/contracts';
import type { Turn } from '../engineer.ts';
import type { Profile } from './known-agents.ts';
import type { Session } from './session.ts';

const { session: sessions } = methods.agent;

const MODELS_NAMED = 20;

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

/** A model that the agent lacks is a failure, since another would be paid for in its place. */
export async function setModel(
  agent: ClientContext,
  session: Session,
  { model, effort, say }: SessionSettings & Pick<Turn, 'say'>,
  { name }: Profile,
): Promise<void> {
  /** Its other options may change with it, as efforts do with the model. */
  async function choose(category: string, wanted: string[]): Promise<boolean> {
    const option = selector(session, category);
    const offered = valuesOf(option);
    const [value] = wanted.flatMap((it) => [
      ...offered.filter((each) => each === it),
      ...offered.filter((each) => each.endsWith(`/${it}`)),
    ]);
    if (!option || value === undefined) return false;
    const request = { sessionId: session.sessionId, configId: option.id, value };
    const reply = await agent.request<SetSessionConfigOptionResponse>(
      sessions.setConfigOption,
      request,
    );
    session.configOptions = reply.configOptions;
    return true;
  }

  if (model && !(await choose('model', [model]))) {
    const offered = valuesOf(selector(session, 'model')).slice(0, MODELS_NAMED).join(', ');
    const remedy = offered ? `Choose one of: ${offered}.` : "Leave the session's model unset.";
    throw new JobFailure({ kind: 'setup', message: `${name} has no model "${model}". ${remedy}` });
  }
  if (effort && !(await choose('thought_level', effort === 'max' ? ['max', 'xhigh'] : [effort]))) {
    say({ kind: 'notice', text: `${name} has no effort "${effort}", so it uses its own.` });
  }
}

/** Without its provider's prefix, as the price table names models. */
export const modelOf = (session: Pick<Session, 'configOptions'>) =>
  selector(session, 'model')?.currentValue.replace(/^.*\//, '');

type Selector = Extract<SessionConfigOption, { type: 'select' }>;

/** The protocol makes a category optional, so an option of that id serves too. */
function selector({ configOptions }: Pick<Session, 'configOptions'>, category: string) {
  const selectors = configOptions?.filter((it): it is Selector => it.type === 'select') ?? [];
  return (
    selectors.find((it) => it.category === category) ?? selectors.find(({ id }) => id === category)
  );
}

const valuesOf = (option: Selector | undefined) =>
  (option?.options ?? []).flatMap((it) => ('group' in it ? it.options : it)).map((it) => it.value);
