export { actorOf, type AgentGrant, Caller, OWNER } from './caller.ts';
export { sameSecret } from './secrets.ts';
export { authenticate, issueAgentToken, issueOwnerToken, revokeAgentToken } from './tokens.ts';
export { VOUCHER_ACCEPTED, vouchedCaller, vouchFor } from './vouching.ts';
