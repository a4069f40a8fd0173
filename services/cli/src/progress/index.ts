export { describeQuestion, describeMessage } from './conversation.ts';
export {
  exitCodeFor,
  type Snapshot,
  type Watched,
  type WatchOptions,
  watchProject,
} from './watch.ts';
