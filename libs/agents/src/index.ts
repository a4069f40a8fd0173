export { commitSubject, isSession, statedMessage, threadName } from './brief.ts';
export type * from './engineer.ts';
export { engineerFor } from './engineers.ts';
export { callsWorkspaceTool } from './workspace-tools.ts';
