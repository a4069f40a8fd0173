import { type CommandData, LOCAL_OWNER, type Role } from '@bloom/contracts';
import { type Recorder, refuse, type Verdict } from '../../kernel/recorder.ts';
import type { ProjectFacts } from './state.ts';

const MAX_MEMBERS = 200;

export function roleOf({ owner, members }: ProjectFacts, account: string): Role | undefined {
  return account === owner ? 'owner' : members.find((each) => each.account === account)?.role;
}

export const ownersOwn = () => refuse('forbidden', "Only the project's owner can do that.");

export function setMember(
  recorder: Recorder<ProjectFacts>,
  member: CommandData<'SetMember'>,
): Verdict {
  const { state } = recorder;
  const role = roleOf(state, member.account) ?? null;
  if (role === 'owner') return refuse('invalid', "The owner's role cannot be changed.");
  if (role === member.role) return;
  if (!role && state.members.length >= MAX_MEMBERS) {
    return refuse('conflict', `A project may have at most ${MAX_MEMBERS} members.`);
  }
  recorder.emit('MemberSet', member);
}

/** Other accounts may be spending the operator's key, so some budgets are not theirs to raise. */
export const isOperators = ({ owner }: ProjectFacts) => owner === LOCAL_OWNER;
