export { connectGitHub, type GitHub } from './client.ts';
export type * from './types.ts';
