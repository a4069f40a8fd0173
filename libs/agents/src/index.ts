export { commitSubject, isSession, isTask, isTester, statedMessage, threadName } from './brief.ts';
export { demoChecks } from './demo-checks.ts';
export type * from './engineer.ts';
export { engineerFor } from './engineers.ts';
export { callsWorkspaceTool } from './workspace-tools.ts';
export { checksFolderIn } from './tester-prompt.ts';
