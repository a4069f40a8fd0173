export { describeQuestion, describeMessage } from './conversation.ts';
export { exitCodeFor, follow } from './following.ts';
export { type Snapshot, type Watched, type WatchOptions, watchProject } from './watch.ts';
