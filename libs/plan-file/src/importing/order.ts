import { MAX_DEPENDENCIES } from '../limits.ts';
import { isOpen, overLimit, type SourceTask } from './source-task.ts';

/** Makes each batch of tasks wait for the one before it. The tasks of a batch may run together. */
export function runInOrder(batches: SourceTask[][]): void {
  let before: SourceTask[] = [];
  let links = 0;
  for (const batch of batches) {
    // A cancelled task is never done, so nothing may wait for it.
    const kept = batch.filter(({ status }) => status !== 'cancelled');
    links += kept.length * before.length;
    if (links > MAX_DEPENDENCIES) throw overLimit(MAX_DEPENDENCIES, 'dependencies');
    for (const task of kept) task.dependsOn = [...before.map(({ id }) => id), ...task.dependsOn];
    // A batch that was done ahead of its turn holds nothing back, so the next waits for what it did.
    if (kept.some(isOpen)) before = kept;
    else if (kept.length > 0) before = [...before.filter(isOpen), ...kept];
  }
}
