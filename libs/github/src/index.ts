export { connectGitHub, type GitHub } from './client.ts';
export { GitHubError } from './failures.ts';
export { ADOPTION_LABEL } from './labels.ts';
export type * from './types.ts';
