import type { MemoryEntry } from '@bloom/contracts';
import { oneLine } from '../kernel/wording.ts';
import { binds } from './state.ts';

/** In one line of plain text. */
export function describeEntry(entry: MemoryEntry): string {
  if (entry.kind === 'lesson') return entry.text;
  if (entry.kind === 'prd') return oneLine(`${entry.title} (${entry.path})`);
  const { subfolder, setup, verify } = entry;
  const parts = [subfolder && `in ${subfolder}`, setup && `setup: ${setup}`, `verify: ${verify}`];
  return oneLine(parts.filter(Boolean).join('; '));
}

/** A repo's memory under headings, those with nothing left out. */
export const sectionsOf = (entries: readonly MemoryEntry[]) =>
  Object.entries({
    Lessons: entries.filter((entry) => entry.kind === 'lesson' && binds(entry)),
    'Suggested lessons, which bind nobody until you accept them': entries.filter(
      (entry) => !binds(entry),
    ),
    'Commands that passed': entries.filter(({ kind }) => kind === 'commands'),
    'Earlier PRDs': entries.filter(({ kind }) => kind === 'prd'),
  }).filter(([, listed]) => listed.length > 0);
