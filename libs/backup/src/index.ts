export { type BackedUp, backUp } from './back-up.ts';
export { BackupError } from './errors.ts';
export type { Part } from './file/records.ts';
export { ROOTS } from './home/paths.ts';
export { inspect, type Inspected } from './inspect.ts';
export { isRestoring, restore, unfinishedRestore } from './restore.ts';
export { DeletedMeanwhile } from './streams/copy.ts';
