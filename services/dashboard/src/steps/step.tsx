import { FileText, FolderTree, History, type LucideIcon, Search, Terminal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TranscriptEntry } from '../api/resources.ts';
import { Fold, Part } from '../controls/fold.tsx';
import { fieldsOf } from '../sessions/rows.ts';

const ICONS = new Map<string | undefined, LucideIcon>([
  ['list_files', FolderTree],
  ['search', Search],
  ['history', History],
  ['run', Terminal],
]);

/** A role's call, as in "Read src/a.js 1–80". Opened, it shows its input and then `children`. */
export function Step({ entry, children }: { entry: TranscriptEntry; children: ReactNode }) {
  const { step, tool, text } = entry;
  const [verb = '', ...rest] = step?.done.split(' ') ?? [];
  const fields = fieldsOf(text)?.map((field) => field.join(': '));
  return (
    <Fold icon={ICONS.get(tool) ?? FileText} title={verb} gist={rest.join(' ')}>
      <Part name="input" text={fields?.join('\n') ?? text} />
      {children}
    </Fold>
  );
}
