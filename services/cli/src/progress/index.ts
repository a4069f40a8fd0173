export { exitCodeFor, follow } from './following.ts';
export { type Watched, watchProject } from './watch.ts';
