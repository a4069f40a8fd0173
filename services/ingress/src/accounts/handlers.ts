import {
  type Holder,
  issueApiToken,
  issueLinkCode,
  listApiTokens,
  listCredentials,
  removeCredential,
  revokeApiToken,
  rotateKey,
  setCredential,
} from '@bloom/access';
import { obstacleToRevert } from '@bloom/domain';
import { HttpProblem } from '@bloom/http';
import { identify } from '../access/identify.ts';
import { publicOrigin } from '../access/origins.ts';
import { deadLetterHandlers } from '../dead-letters.ts';
import { connectionHandlers } from '../mcp/connecting.ts';
import { memoryHandlers } from '../memory.ts';
import { paneHandlers } from '../panes/handlers.ts';
import { listCommits } from '../commits.ts';
import { existingProject } from '../panes/sites.ts';
import { explanationHandlers } from '../explanations.ts';
import { preflight } from '../preflight.ts';
import { diffHandlers } from '../project-diff.ts';
import { read } from '../reads.ts';
import { accountOf } from '../writes/write.ts';
import { readiness } from '../settings/resolve.ts';
import { runtimeHandlers } from '../runtime.ts';
import { type Call, type Handler, listOf, type OwnName, queryOf } from './call.ts';
import { changeMe, getMe, signOut, unlink } from './me.ts';
import { listMembers, removeMember, setMember } from './members.ts';
import { quickPromptHandlers } from './quick-prompts.ts';
import { LINK, signInLinks } from './sign-in.ts';

/** The store that the path names. A deleted project is not found, so nothing is kept for it. */
async function storeOf(call: Call): Promise<Holder> {
  const { params } = call;
  const account = accountOf(call);
  if (!params.id) return { account };
  await read(call, 'getProject', params);
  return { account, project: params.id };
}

const list = async (call: Call) => listOf(await listCredentials(call.log, await storeOf(call)));

const set = async (call: Call<{ value: string }>) =>
  setCredential(call, await storeOf(call), call.params.name, call.body.value);

const remove = async (call: Call) => {
  await removeCredential(call.log, await storeOf(call), call.params.name);
  return {};
};

/** One handler for each route that ingress answers by itself; the type sees that none is missing. */
export const ownHandlers: { [N in OwnName]: Handler<N> } = {
  async getSignIn(call) {
    const caller = await identify(call, call.request).catch((error: unknown) => {
      if (error instanceof HttpProblem && error.status === 401) return null;
      throw error;
    });
    return { provider: call.provider?.name ?? null, signedIn: caller !== null };
  },
  async createSignInLink(call) {
    const link = { account: accountOf(call), next: call.body.next };
    const { ticket, expiresAt } = await signInLinks.issue(call.log, link);
    return { url: `${publicOrigin(call.env, call.request)}${LINK}?code=${ticket}`, expiresAt };
  },
  signOut,
  getMe,
  changeMe,
  createLinkCode: (call) => issueLinkCode(call.log, accountOf(call)),
  unlinkChatUser: unlink,

  listTokens: async (call) => listOf(await listApiTokens(call.log, accountOf(call))),
  createToken(call) {
    const key = call.request.headers['idempotency-key']?.toString();
    return issueApiToken(call.log, accountOf(call), call.body, key);
  },
  async revokeToken(call) {
    if (await revokeApiToken(call.log, accountOf(call), call.params.name)) return {};
    throw new HttpProblem(404, 'You have no token of that name. `bloom token list` names them.');
  },

  listMembers,
  setMember,
  removeMember,

  listCredentials: list,
  setCredential: set,
  removeCredential: remove,
  listProjectCredentials: list,
  setProjectCredential: set,
  removeProjectCredential: remove,
  rotateSecretKey: rotateKey,

  getReadiness: readiness,
  ...diffHandlers,
  async getRevert({ log, params }) {
    return { obstacle: obstacleToRevert(await existingProject(log, params.id)) };
  },
  ...paneHandlers,
  listCommits: (call) => listCommits(call.log, call.params.id, queryOf<'listCommits'>(call).cursor),
  ...quickPromptHandlers,
  ...memoryHandlers,
  preflight,
  ...explanationHandlers,
  ...runtimeHandlers,
  ...deadLetterHandlers,
  ...connectionHandlers,
};
