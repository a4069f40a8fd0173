import { type Actor, type Command, type CommandType, TESTER_LOG } from '@bloom/contracts';
import { findJob } from '../kernel/jobs.ts';
import { refuse, type Verdict } from '../kernel/recorder.ts';
import { ownersOwn, roleOf } from '../records/project/members.ts';
import { findTask, noSuchTask } from '../work/tasks/state.ts';
import { workplaceOf } from '../work/workspaces/occupancy.ts';
import {
  findSession,
  findWorkspace,
  noSuchSession,
  noSuchWorkspace,
} from '../work/workspaces/state.ts';
import type { ProjectState } from './state.ts';

/** An agent can report on its work, ask, arrange its workspace and start another. It can never approve, answer or merge. */
const AGENT_COMMANDS = new Set<CommandType>([
  'FinishTask',
  'BlockTask',
  'AddNote',
  'Ask',
  'AskConsent',
  'WithdrawConsent',
  'StartWorkspace',
  'RenameWorkspace',
  'ChangeLayout',
]);

/** The tester hands in checks, and does nothing else. No other agent touches them. */
const TESTER_COMMANDS = new Set<CommandType>(['AddCheck', 'SkipRequirement']);

const MEMBER_COMMANDS = new Set<CommandType>([
  'Say',
  'Answer',
  'AnswerTogether',
  'Ask',
  'AddNote',
  'SendReview',
]);

/** Why this actor may not give this command, if it may not. */
export function admit(state: ProjectState, { type, data }: Command, actor: Actor): Verdict {
  const known = state.createdAt !== null;
  const role = known && actor.kind === 'person' ? roleOf(state, actor.id) : 'owner';
  if (!role || (!known && type !== 'StartProject')) {
    return refuse('not_found', `There is no project ${state.id}.`);
  }
  if (role === 'viewer') return refuse('forbidden', 'A viewer can only read this project.');
  if (role === 'member' && !MEMBER_COMMANDS.has(type)) return ownersOwn();

  const task = 'task' in data && type !== 'ReportUsage' ? data.task : undefined;
  if (task !== undefined && !findTask(state, task)) return noSuchTask(task);
  const workspace = 'workspace' in data && type !== 'StartWorkspace' ? data.workspace : undefined;
  if (workspace !== undefined) {
    const found = findWorkspace(state, workspace);
    if (!found) return noSuchWorkspace(workspace);
    if ('session' in data && !findSession(found, data.session)) return noSuchSession(data.session);
  }
  if (actor.kind !== 'agent') return;

  const isTester = actor.task === TESTER_LOG;
  if (isTester && !TESTER_COMMANDS.has(type)) {
    const advice = 'If a requirement cannot be checked, say why with `bloom check skip`.';
    return refuse('forbidden', `The tester can only hand in checks. ${advice}`);
  }
  if (!isTester && TESTER_COMMANDS.has(type))
    return refuse('forbidden', 'Only the tester and the owner can change checks.');
  if (!isTester && !AGENT_COMMANDS.has(type))
    return refuse('forbidden', 'Only a person can do that.');
  if (!findJob(state, actor.job)) return refuse('conflict', 'This attempt is over.');
  if (task !== undefined && task !== actor.task) {
    return refuse('forbidden', `An agent can act only on its own task, ${actor.task}.`);
  }
  if (workspace !== undefined && workspace !== workplaceOf(state, actor.job).workspace) {
    return refuse('forbidden', 'An agent can act only in its own workspace.');
  }
}
