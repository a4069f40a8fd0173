import {
  client,
  type ClientContext,
  methods,
  type PromptRequest,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionUpdate,
  type StopReason,
} from '@agentclientprotocol/sdk/unstable';
import type { Permission } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import { settingsOf } from '../brief.ts';
import type { Turn, TurnEnding } from '../engineer.ts';
import { policyFor, type Verdict } from '../permissions/policy.ts';
import { promptFor } from '../prompt.ts';
import { actionOf } from './actions.ts';
import type { Profile } from './known-agents.ts';
import { dollarsIn, meterFor } from './meter.ts';
import { openSession } from './session.ts';
import { modelOf, setMode, setModel } from './settings.ts';
import { transcriber } from './transcript.ts';

export interface Setting {
  profile: Profile;
  mode: string | undefined;
  env: Environment;
}

const CANCELLED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };

const STOPS: Record<Exclude<StopReason, 'end_turn'>, string> = {
  max_tokens: 'ran out of tokens',
  max_turn_requests: 'reached its own limit of model calls',
  refusal: 'refused the task',
  cancelled: 'stopped before it had finished',
};

/** Bloom's side of one turn: `app` answers the agent, and `hold` prompts it. */
export function conversationFor(turn: Turn, { profile, mode, env }: Setting) {
  const policy = policyFor(turn, env);
  const transcript = transcriber(turn.say);
  /** Set once the prompt is sent. Updates before that replay the session's history. */
  let meter: ReturnType<typeof meterFor> | undefined;
  let statedCost: number | undefined;
  let waiting: Permission | undefined;

  function onUpdate(update: SessionUpdate) {
    if (update.sessionUpdate === 'usage_update') statedCost = dollarsIn(update.cost) ?? statedCost;
    if (!meter) return;
    if (statedCost !== undefined) meter.noteCost(statedCost);
    const model = update.sessionUpdate === 'config_option_update' && modelOf(update);
    if (model && meter.noteModel(model)) {
      turn.say({ kind: 'notice', text: `${profile.name} changed its model to ${model}.` });
    }
    transcript.transcribe(update);
  }

  async function onPermission(request: RequestPermissionRequest, agent: ClientContext) {
    if (waiting) return CANCELLED;
    const call = transcript.track(request.toolCall);
    transcript.announce(call);
    const verdict: Verdict =
      call.kind === 'switch_mode'
        ? { kind: 'refuse', reason: "Bloom sets the session's mode." }
        : policy(call.kind ?? 'other', actionOf(call, profile));

    if (verdict.kind === 'ask') {
      // The protocol cannot put a call off, so the turn ends and the agent is told to repeat it.
      waiting = verdict.permission;
      await agent.notify(methods.agent.session.cancel, { sessionId: request.sessionId });
      return CANCELLED;
    }
    if (verdict.kind === 'refuse') turn.say({ kind: 'notice', text: `Refused: ${verdict.reason}` });
    // Never "always": the agent would stop asking.
    const offered = (wanted: string) =>
      request.options.find(({ kind }) => kind === wanted)?.optionId;
    const yes = verdict.kind === 'allow' ? offered('allow_once') : undefined;
    if (verdict.kind === 'allow' && !yes) {
      turn.say({
        kind: 'notice',
        text: `Refused: ${profile.name} offers no yes for one call alone.`,
      });
    }
    const optionId = yes ?? offered('reject_once');
    return optionId ? { outcome: { outcome: 'selected' as const, optionId } } : CANCELLED;
  }

  async function prompt(agent: ClientContext): Promise<StopReason> {
    const session = await openSession(agent, turn, profile);
    const { sessionId, resumed } = session;
    const settings = settingsOf(turn.brief);
    const mustAsk = settings && settings.mode !== 'sandbox';
    await setMode(agent, session, profile, (mustAsk && profile.askingMode) || mode);
    if (settings) await setModel(agent, session, { ...settings, say: turn.say }, profile);

    const text = promptFor(turn, { resumed });
    turn.say({ kind: 'prompt', text });
    const payee = { provider: profile.name, model: modelOf(session) ?? profile.name };
    const cost = resumed ? (turn.sessionUsd ?? statedCost) : 0;
    meter = meterFor(turn, payee, { id: sessionId, cost });
    const request: PromptRequest = { sessionId, prompt: [{ type: 'text', text }] };
    const { stopReason, usage } = await agent.request(methods.agent.session.prompt, request);
    if (usage) meter.noteTokens(usage);
    return stopReason;
  }

  async function hold(agent: ClientContext): Promise<TurnEnding> {
    const stop = await prompt(agent)
      .catch((error: unknown) => {
        // Some agents answer a cancellation with an error.
        if (waiting) return 'cancelled' as const;
        throw error;
      })
      .finally(transcript.flush);
    const summary = transcript.lastWords();
    if (waiting) return { outcome: 'needs_permission', summary, permission: waiting };
    if (stop === 'end_turn') return { outcome: 'finished', summary };
    return { outcome: 'failed', summary: `${profile.name} ${STOPS[stop]}.\n${summary}`.trim() };
  }

  const app = client({ name: 'bloom' })
    .onNotification(methods.client.session.update, ({ params }) => onUpdate(params.update))
    .onRequest(methods.client.session.requestPermission, ({ params, agent }) =>
      onPermission(params, agent),
    );
  if (profile.echoesEdits) app.onRequest(methods.client.fs.writeTextFile, () => ({}));
  return { app, hold, hasBegun: () => meter !== undefined };
}
