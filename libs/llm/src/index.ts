export { claudeBinary, NO_BINARY } from './claude-code/binary.ts';
export { claudeCodeFailure } from './claude-code/failure.ts';
export { resetInNotice } from './claude-code/notice.ts';
export { claudeCodePayer, type Payer, payerVariables } from './claude-code/payer.ts';
export type { Model, ModelCall, ModelReply, ModelRequest } from './model.ts';
export { type Gateway, gatewayOf } from './openclaw/gateway.ts';
export { probeExecutor, probeHealth } from './openclaw/probes.ts';
export { NO_GATEWAY, openModel, resolveProvider } from './providers.ts';
export { tracedModel } from './traced.ts';
