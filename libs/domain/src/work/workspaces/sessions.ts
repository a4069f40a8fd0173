import {
  type Actor,
  type CommandData,
  programOf,
  type Prompt,
  type SessionSettings,
  type TurnResult,
} from '@bloom/contracts';
import { cancelJob, clearFailures, jobFor, resultOf } from '../../kernel/jobs.ts';
import type { Next, Process } from '../../kernel/process.ts';
import { type Recorder, refuse, sure, type Verdict } from '../../kernel/recorder.ts';
import { code, codeBlock, paragraphs } from '../../kernel/wording.ts';
import { repoOf } from '../../records/project/state.ts';
import { ask, withdrawQuestions } from '../../records/questions/questions.ts';
import { noSuchAgent, providerOf } from '../tasks/engineer.ts';
import { placeOf } from './occupancy.ts';
import {
  findSession,
  type Session,
  type WithWorkspaces,
  workspaceOf,
  type WorkspaceState,
} from './state.ts';
import { turnSettings } from './steps.ts';

const MAX_SESSIONS = 100;
const MAX_WAITING_PROMPTS = 20;

export interface Named {
  workspace: string;
  session: string;
}

/** A person's conversations with an agent. Their turns are given out with the workspace's steps. */
export const sessions = {
  jobs: {
    session: {
      order(state, named) {
        const own = workspaceOf(state, named.workspace);
        const { name, repo, merged } = own;
        const setupFailure = own.setupTold ? undefined : own.setupFailure;
        const { agent, settings, rules, prompts, taken, permission } = sessionOf(state, named);
        const workspace = placeOf(state, own);
        const prompt = { ...sure(prompts[0], 'prompt'), number: taken + 1 };
        const about = { project: state.name, workspace: name, guidance: state.guidance };
        return {
          type: 'RunTurn',
          host: workspace.host,
          input: {
            attempt: prompt.number,
            agent: { name: agent, program: sure(programOf(state.settings, agent), 'program') },
            place: { kind: 'workspace', workspace, repo: sure(repoOf(state, repo), 'repo') },
            ...turnSettings(state),
            mergeIn: [],
            person: { merged, approved: 'nothing' },
            brief: { ...about, ...settings, setupFailure, session: named.session, prompt, rules },
            permission,
          },
        };
      },
      result: (recorder, named, job) => takeSessionTurn(recorder, named, resultOf(job, 'RunTurn')),
      failure: (recorder, named, { message }) => failTurn(recorder, named, message),
    },
  },
  answers: {
    session_permission(recorder, { workspace, session, permission }, { choice, detail }) {
      const answer = { workspace, inSession: session, permission, allowed: choice !== 'deny' };
      if (choice !== 'always') {
        return recorder.emit('PermissionAnswered', { ...answer, advice: detail || undefined });
      }
      const { rules = [] } = permission;
      const rule = detail ? rules.find((each) => each === detail) : rules[0];
      if (rule === undefined)
        return refuse('invalid', `Name one of its rules: ${rules.join(', ')}.`);
      recorder.emit('PermissionAnswered', { ...answer, rule });
    },
  },
  commands: {
    ConfigureSession(recorder, { workspace, session, ...changes }) {
      const old = sessionOf(recorder.state, { workspace, session }).settings;
      const settings = withChanges(old, changes);
      const same = (['model', 'effort', 'mode'] as const).every(
        (key) => settings[key] === old[key],
      );
      if (!same) recorder.emit('SessionConfigured', { workspace, session, settings });
    },
    RemoveRule(recorder, data) {
      if (sessionOf(recorder.state, data).rules.includes(data.rule))
        recorder.emit('RuleRemoved', data);
    },
    SendPrompt: sendPrompt,
    StopTurn: stopTurn,
  },
} satisfies Process<WithWorkspaces>;

export const sessionOf = (state: WithWorkspaces, { workspace, session }: Named) =>
  sure(findSession(workspaceOf(state, workspace), session), `session ${session}`);

export const turnPurpose = ({ workspace, session }: Named) =>
  ({ kind: 'session', workspace, session }) as const;

const permissionAwaited = ({ questions }: WithWorkspaces, { id }: Session) =>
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
  if (!programOf(config, agent)) return refuse('invalid', noSuchAgent(agent));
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

/** Gives a free workspace to the first session that has something to do. */
export function nextTurn(state: WithWorkspaces, workspace: WorkspaceState): Next<WithWorkspaces> {
  const ready = workspace.sessions.filter(
    (session) => session.prompts.length > 0 && !permissionAwaited(state, session),
  );
  const session = ready.find(({ permission }) => permission) ?? ready[0];
  if (!session) return;
  const purpose = turnPurpose({ workspace: workspace.id, session: session.id });
  const program = programOf(state.settings, session.agent);
  const problem = `The agent ${session.agent} left the config.`;
  if (!program) return (recorder) => failTurn(recorder, purpose, problem);
  return { job: { type: 'RunTurn', purpose, provider: providerOf(session.agent, program) } };
}

function takeSessionTurn(
  recorder: Recorder<WithWorkspaces>,
  { workspace, session }: Named,
  result: TurnResult,
): void {
  recorder.emit('TurnEnded', { ...result, workspace, inSession: session });
  withdrawQuestions(
    recorder,
    (open) => open.session === session && open.purpose.kind === 'consent',
  );
  const { outcome, permission } = result;
  if (outcome !== 'needs_permission' || !permission) return;

  const { agent } = sessionOf(recorder.state, { workspace, session });
  const { name } = workspaceOf(recorder.state, workspace);
  const [rule] = permission.rules ?? [];
  ask(recorder, {
    type: 'permission',
    workspace,
    session,
    choices: rule === undefined ? undefined : ['allow', 'deny', 'always'],
    purpose: { kind: 'session_permission', workspace, session, permission },
    text: paragraphs(
      `${agent} wants to use ${permission.tool} in ${name}:`,
      codeBlock(permission.description),
      rule === undefined ? 'Allow it?' : `Allow it? "always" allows ${code(rule)} in this session.`,
    ),
  });
}

/** Someone is there to read why, and to ask again. */
function failTurn(recorder: Recorder<WithWorkspaces>, named: Named, summary: string): void {
  clearFailures(recorder, turnPurpose(named));
  takeSessionTurn(recorder, named, { outcome: 'failed', summary, work: null });
}
