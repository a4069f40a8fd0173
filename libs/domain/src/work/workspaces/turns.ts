import { type JobOrder, programOf, type TurnResult } from '@bloom/contracts';
import { clearFailures, sure } from '../../kernel/jobs.ts';
import type { Answer, Next, QuestionPurposeOf } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import { code, codeBlock, paragraphs } from '../../kernel/wording.ts';
import { ownersOwn } from '../../records/project/members.ts';
import { repoOf } from '../../records/project/repos.ts';
import { ask, withdrawQuestions } from '../../records/questions/asking.ts';
import { providerOf } from '../tasks/engineer.ts';
import { placeOf } from './course.ts';
import { type Named, permissionAwaited, sessionOf, turnPurpose } from './sessions.ts';
import { type WithWorkspaces, workspaceOf, type WorkspaceState } from './state.ts';
import { turnSettings } from './steps.ts';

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
  if (!program) return { record: (recorder) => failTurn(recorder, purpose, problem) };
  return { job: { type: 'RunTurn', purpose, provider: providerOf(session.agent, program) } };
}

export function turnOrder(state: WithWorkspaces, named: Named): JobOrder {
  const own = workspaceOf(state, named.workspace);
  const { name, repo, merged, setupFailure } = own;
  const { agent, settings, rules, prompts, taken, permission } = sessionOf(state, named);
  const workspace = placeOf(state, own);
  const prompt = { ...sure(prompts[0], 'prompt'), number: taken + 1 };
  const about = { project: state.name, workspace: name, guidance: state.guidance, setupFailure };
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
      brief: { ...about, ...settings, session: named.session, prompt, rules },
      permission,
    },
  };
}

export function takeSessionTurn(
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
export function failTurn(recorder: Recorder<WithWorkspaces>, named: Named, summary: string): void {
  clearFailures(recorder, turnPurpose(named));
  takeSessionTurn(recorder, named, { outcome: 'failed', summary, work: null });
}

export function answerPermission(
  recorder: Recorder<WithWorkspaces>,
  { workspace, session, permission }: QuestionPurposeOf<'session_permission'>,
  { choice, detail, by }: Answer,
): Verdict {
  if (by !== recorder.state.owner) return ownersOwn();
  const answer = { workspace, inSession: session, permission, allowed: choice !== 'deny' };
  if (choice !== 'always') {
    return recorder.emit('PermissionAnswered', { ...answer, advice: detail || undefined });
  }
  const { rules = [] } = permission;
  const rule = detail ? rules.find((each) => each === detail) : rules[0];
  if (rule === undefined) return refuse('invalid', `Name one of its rules: ${rules.join(', ')}.`);
  recorder.emit('PermissionAnswered', { ...answer, rule });
}
