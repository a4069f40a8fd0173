import { entriesOf, type MemoryEntry } from '@bloom/contracts';
import { fence } from './fence.ts';

/** A repo's memory as a model is shown it, or no blocks if it is empty. The prompt `memory` explains them. */
export function memoryBlocks(memory: readonly MemoryEntry[] = []): string[] {
  const lessons = entriesOf(memory, 'lesson').map(({ text, source }) => ({
    lesson: text,
    source: source.description,
  }));
  const commands = entriesOf(memory, 'commands').map(({ setup, verify }) => ({ setup, verify }));
  const prds = entriesOf(memory, 'prd').map(({ path, at, text }) =>
    fence('earlier-prd', `Committed as ${path} on ${at.slice(0, 10)}.\n\n${text}`),
  );
  return [fence('lessons', lessons), fence('passed-commands', commands), ...prds].filter(Boolean);
}
