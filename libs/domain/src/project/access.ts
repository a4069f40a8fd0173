import type { Actor, Command, CommandData, CommandType, Refusal, Role } from '@bloom/contracts';
import { findJob } from '../kernel/jobs.ts';
import { refuse, type Verdict } from '../kernel/refusals.ts';
import type { ProjectRecorder, ProjectState } from './state.ts';
import { findTask, noSuchTask } from './tasks/state.ts';
import { seatOf } from './workspaces/occupancy.ts';
import { findSession, findWorkspace, noSuchSession, noSuchWorkspace } from './workspaces/state.ts';

const MAX_MEMBERS = 200;

/** An agent can report on its work, ask, and arrange its workspace. It can never approve, answer or merge. */
const AGENT_COMMANDS = new Set<CommandType>([
  'FinishTask',
  'BlockTask',
  'AddNote',
  'Ask',
  'AskConsent',
  'WithdrawConsent',
  'RenameWorkspace',
  'ChangeLayout',
]);
const MEMBER_COMMANDS = new Set<CommandType>(['Say', 'Answer', 'Ask', 'AddNote']);

export function roleOf({ owner, members }: ProjectState, account: string): Role | undefined {
  return account === owner ? 'owner' : members.find((each) => each.account === account)?.role;
}

/** Why this actor may not give this command, if it may not. */
export function admit(
  state: ProjectState,
  { type, data }: Command,
  actor: Actor,
): Refusal | undefined {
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

  if (!AGENT_COMMANDS.has(type)) return refuse('forbidden', 'Only a person can do that.');
  if (!findJob(state, actor.job)) return refuse('conflict', 'This attempt is over.');
  if (task !== undefined && task !== actor.task) {
    return refuse('forbidden', `An agent can act only on its own task, ${actor.task}.`);
  }
  if (workspace !== undefined && workspace !== seatOf(state, actor.job).workspace) {
    return refuse('forbidden', 'An agent can act only in its own workspace.');
  }
}

export const ownersOwn = () => refuse('forbidden', "Only the project's owner can do that.");

export function setMember(recorder: ProjectRecorder, member: CommandData<'SetMember'>): Verdict {
  const { state } = recorder;
  const role = roleOf(state, member.account) ?? null;
  if (role === 'owner') return refuse('invalid', "The owner's role cannot be changed.");
  if (role === member.role) return;
  if (!role && state.members.length >= MAX_MEMBERS) {
    return refuse('conflict', `A project may have at most ${MAX_MEMBERS} members.`);
  }
  recorder.emit('MemberSet', member);
}
