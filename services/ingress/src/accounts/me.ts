import {
  changeAccount,
  chatUsersOf,
  csrfTokenOf,
  endEverySession,
  endSession,
  findAccount,
  isOperator,
  unlinkChatUser,
} from '@bloom/access';
import { channelNames } from '@bloom/chat';
import { type AccountView, Profile } from '@bloom/contracts';
import type { EventLog } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { sessionCookie } from '../access/cookies.ts';
import { sessionOf } from '../access/identify.ts';
import { accountOf } from '../writes/write.ts';
import type { Call, Handler } from './call.ts';

export async function profileOf(log: EventLog, account: string) {
  const found = await findAccount(log, account);
  return Profile.parse(found ?? { email: null, name: null, githubLogin: null });
}

export async function getMe(call: Call): Promise<AccountView> {
  const { env, log, caller, request } = call;
  const [id, session] = [accountOf(call), sessionOf(env, request)];
  return {
    id,
    ...(await profileOf(log, id)),
    operator: isOperator(caller),
    readOnly: 'readOnly' in caller,
    chatApps: channelNames(env),
    chatUsers: await chatUsersOf(log, id),
    csrfToken: session ? csrfTokenOf(session) : null,
  };
}

export const changeMe: Handler<'changeMe'> = async (call) => {
  await changeAccount(call.log, accountOf(call), () => call.body);
  return getMe(call);
};

export const signOut: Handler<'signOut'> = async (call) => {
  const { env, log, body, request, reply } = call;
  const session = sessionOf(env, request);
  if (body.everywhere) await endEverySession(log, accountOf(call));
  else if (session) await endSession(log, session);
  else throw new HttpProblem(422, 'A token has no session. Revoke it, or send "everywhere": true.');
  sessionCookie.clear(env, reply);
  return {};
};

export const unlink: Handler<'unlinkChatUser'> = async (call) => {
  const { log, params } = call;
  const linked = await chatUsersOf(log, accountOf(call));
  const who = linked.find(
    ({ channel, user }) => channel === params.channel && user === params.user,
  );
  if (!who) throw new HttpProblem(404, 'That chat user is not linked to your account.');
  await unlinkChatUser(log, who);
  return {};
};
