import {
  type Actor,
  type CommandData,
  programOf,
  type Prompt,
  type SessionSettings,
} from '@bloom/contracts';
import { cancelJob, clearFailures, jobFor, sure } from '../../kernel/jobs.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import { withdrawQuestions } from '../../records/questions/asking.ts';
import type { Session } from './session-state.ts';
import { findSession, type WithWorkspaces, workspaceOf } from './state.ts';

const MAX_SESSIONS = 100;
const MAX_WAITING_PROMPTS = 20;

export interface Named {
  workspace: string;
  session: string;
}

export const sessionOf = (state: WithWorkspaces, { workspace, session }: Named) =>
  sure(findSession(workspaceOf(state, workspace), session), `session ${session}`);

export const turnPurpose = ({ workspace, session }: Named) =>
  ({ kind: 'session', workspace, session }) as const;

export const permissionAwaited = ({ questions }: WithWorkspaces, { id }: Session) =>
  questions.open.find((open) => open.session === id && open.purpose.kind === 'session_permission');

/** The prompts that no agent has been given yet. */
export function queuedPrompts(state: WithWorkspaces, named: Named): Prompt[] {
  const session = sessionOf(state, named);
  const job = jobFor(state, turnPurpose(named));
  const begun = (job && !job.waitsFor) || session.permission || permissionAwaited(state, session);
  return session.prompts.slice(begun ? 1 : 0);
}

/**
 * A session starts as the workspace's newest one is set. Another agent does not get its model,
 * which only that agent knows. It does get its mode: one that cannot be held to it fails its
 * turn and says so, which is better than doing unasked what a person wanted to be asked about.
 */
function settingsAfter(last: Session | undefined, agent: string): SessionSettings {
  if (!last) return { model: null, effort: null, mode: 'sandbox' };
  return last.agent === agent ? last.settings : { ...last.settings, model: null };
}

export function openSession(
  recorder: Recorder<WithWorkspaces>,
  { workspace, session }: Named,
  wanted: Partial<SessionSettings> & { agent?: string } = {},
): Verdict {
  const { sessions } = workspaceOf(recorder.state, workspace);
  const last = sessions.at(-1);
  const config = recorder.state.settings;
  const { agent = last && programOf(config, last.agent) ? last.agent : config.defaultAgent } =
    wanted;
  if (!programOf(config, agent)) {
    return refuse(
      'invalid',
      `There is no agent "${agent}". Add it under \`agents:\` in the config.`,
    );
  }
  if (sessions.length >= MAX_SESSIONS) {
    return refuse('conflict', `A workspace may have ${MAX_SESSIONS} sessions. Start another one.`);
  }
  const settings = withChanges(settingsAfter(last, agent), wanted);
  const name = `Session ${sessions.length + 1}`;
  recorder.emit('SessionOpened', { workspace, session, name, agent, settings });
}

function withChanges(old: SessionSettings, changes: Partial<SessionSettings>): SessionSettings {
  const { model = old.model, effort = old.effort, mode = old.mode } = changes;
  return { model, effort, mode };
}

export function configureSession(
  recorder: Recorder<WithWorkspaces>,
  { workspace, session, ...changes }: CommandData<'ConfigureSession'>,
): void {
  const old = sessionOf(recorder.state, { workspace, session }).settings;
  const settings = withChanges(old, changes);
  const same = (['model', 'effort', 'mode'] as const).every((key) => settings[key] === old[key]);
  if (!same) recorder.emit('SessionConfigured', { workspace, session, settings });
}

export function sendPrompt(
  recorder: Recorder<WithWorkspaces>,
  { workspace, session, ...prompt }: CommandData<'SendPrompt'>,
): Verdict {
  const { phase, archiving, name } = workspaceOf(recorder.state, workspace);
  if (phase === 'archived' || archiving) {
    return refuse('conflict', `${name} is ${archiving ? 'being ' : ''}archived. Restore it first.`);
  }
  if (sessionOf(recorder.state, { workspace, session }).prompts.length >= MAX_WAITING_PROMPTS) {
    return refuse('conflict', `${MAX_WAITING_PROMPTS} prompts are waiting. Let them run, or stop.`);
  }
  recorder.emit('PromptSent', { workspace, session, prompt });
}

/** What the turn has edited stays in the workspace, and the queued prompts go back to the caller. */
export function stopTurn(
  recorder: Recorder<WithWorkspaces>,
  named: Named,
  { id: by }: Actor,
): void {
  if (sessionOf(recorder.state, named).prompts.length === 0) return;
  const queued = queuedPrompts(recorder.state, named);
  cancelJob(recorder, turnPurpose(named));
  clearFailures(recorder, turnPurpose(named));
  withdrawQuestions(recorder, (open) => open.session === named.session);
  recorder.emit('TurnStopped', { ...named, by, queued });
}
