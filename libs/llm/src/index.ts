export { claudeCodeFailure } from './claude-code/failure.ts';
export { resetInNotice } from './claude-code/notice.ts';
export { claudeCodeSignIn, type SignIn } from './claude-code/sign-in.ts';
export type { Model, ModelCall, ModelReply, ModelRequest } from './model.ts';
export { openModel, resolveProvider } from './providers.ts';
