export { claudeCodePayer } from './claude-code/credentials.ts';
export type * from './engineer.ts';
export { engineerFor } from './engineers.ts';
