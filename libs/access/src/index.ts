export {
  accountFor,
  changeAccount,
  findAccount,
  findAccountByEmail,
  type Identity,
  invite,
  isAdmitted,
  nameOfAccount,
} from './accounts/accounts.ts';
export { addressFrom, GOOGLE } from './accounts/allow-list.ts';
export {
  accountOfChatUser,
  chatUsersOf,
  issueLinkCode,
  redeemLinkCode,
  unlinkChatUser,
} from './accounts/chat-links.ts';
export {
  createQuickPrompt,
  deleteQuickPrompt,
  listQuickPrompts,
  updateQuickPrompt,
} from './accounts/quick-prompts.ts';
export {
  accountOfSession,
  csrfTokenOf,
  endEverySession,
  endSession,
  SESSION_MS,
  startSession,
} from './accounts/sessions.ts';
export { Tickets } from './accounts/tickets.ts';
export { actorOf, type AgentGrant, Caller, isOperator, OWNER } from './caller.ts';
export {
  type Holder,
  listCredentials,
  removeCredential,
  rotateKey,
  setCredential,
} from './credentials/store.ts';
export {
  credentialsOf,
  gitHubTokenOf,
  modelKeyOf,
  variablesOf,
  type Whose,
} from './credentials/supply.ts';
export { announceLoss, onLoss } from './losses.ts';
export { releaseStart, reserveStart } from './mcp/starts.ts';
export { accountOfMcpToken, mcpTokenOf, regenerateMcpToken } from './mcp/token.ts';
export { ownerOf } from './ownership.ts';
export { sameSecret } from './secrets.ts';
export {
  authenticate,
  issueAgentToken,
  issueApiToken,
  issueOwnerToken,
  listApiTokens,
  revokeAgentToken,
  revokeApiToken,
} from './tokens.ts';
export { VOUCHER_ACCEPTED, vouchedCaller, vouchFor } from './vouching.ts';
