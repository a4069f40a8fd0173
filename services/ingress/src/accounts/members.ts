import { announceLoss, findAccount, findAccountByEmail, invite } from '@bloom/access';
import type { MemberView } from '@bloom/contracts';
import { HttpProblem } from '@bloom/http';
import { z } from 'zod';
import { read } from '../reads.ts';
import { submit } from '../writes/submit.ts';
import { type Call, type Handler, listOf } from './call.ts';
import { profileOf } from './me.ts';

async function membersOf(call: Call): Promise<MemberView[]> {
  const { members } = await read(call, 'getProject', call.params);
  return Promise.all(
    members.map(async (m) => ({ ...m, ...(await profileOf(call.log, m.account)) })),
  );
}

const named = ({ params }: Call) => params.member.trim().toLowerCase();

export const listMembers: Handler<'listMembers'> = async (call) => listOf(await membersOf(call));

export const setMember: Handler<'setMember'> = async (call) => {
  const { log, body } = call;
  const who = named(call);
  const isAddress = z.email().max(254).safeParse(who).success;
  const found = await (isAddress ? invite(call, who) : findAccount(log, who));
  if (!found) throw new HttpProblem(404, 'There is no such account. Give an email address.');
  const data = { account: found.id, role: body.role };
  const written = await submit(call, { type: 'SetMember', data });
  return { ...written, ...data, ...(await profileOf(log, found.id)) };
};

export const removeMember: Handler<'removeMember'> = async (call) => {
  const who = named(call);
  const members = await membersOf(call);
  const id = (await findAccountByEmail(call, who))?.id;
  // An address that has passed to another account still names the member who had it.
  const member =
    members.find(({ account }) => account === who || account === id) ??
    members.find(({ email }) => email === who);
  if (!member) {
    throw new HttpProblem(404, 'The project has no such member. `bloom member list` names them.');
  }
  const data = { account: member.account, role: null };
  const written = await submit(call, { type: 'SetMember', data });
  announceLoss(call.log);
  return written;
};
