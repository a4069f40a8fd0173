// A person's comments in one review, which their browser keeps.
import { useMemo, useState } from 'react';
import { newKey } from '../api/client.ts';
import { useKept } from '../controls/kept.ts';
import { count } from '../controls/wording.ts';
import type { Line } from '../diffs/patch.ts';
import { type Comment, lineAt, type Place } from './comments.ts';
import type { ReviewedFile } from './files.ts';

const written = (comments: Comment[]) => comments.filter(({ text }) => text.trim());

const useUnsent = (review: string) => useKept<Comment[]>(`comments.${review}`, [], 'browser');

/** What to tell a person who is about to approve over comments that they have not sent. */
export function useUnsentWarning(review: string): string | undefined {
  const { length } = written(useUnsent(review)[0]);
  if (length > 0)
    return `Your review has ${count(length, 'comment')} that you have not sent. The work lands as it is.`;
}

export function useComments(review: string) {
  const [unsent, setUnsent] = useUnsent(review);
  // Those of the last review stay at their lines, for the rework to be read against.
  const [sent, setSent] = useKept<Comment[]>(`sent.${review}`, [], 'browser');
  const [editing, edit] = useState<string>();
  const all = [...sent, ...unsent];
  // Typing must not make all the rows again, so they go by the comments' places alone.
  const placesText = JSON.stringify(
    all.flatMap(({ id, file, line, text }) => (text || id === editing ? { id, file, line } : [])),
  );
  const places = useMemo(() => JSON.parse(placesText) as (Place & { id: string })[], [placesText]);
  return {
    ...{ all, sent, places, editing, edit },
    written: written(unsent),
    add(file: ReviewedFile, line?: Line) {
      const id = newKey();
      const comment = { id, file: file.id, path: file.path, line: line && lineAt(line), text: '' };
      setUnsent((others) => [...written(others), comment]);
      edit(id);
    },
    write: (id: string, text: string) =>
      setUnsent((now) => now.map((each) => (each.id === id ? { ...each, text } : each))),
    remove: (id: string) => {
      for (const set of [setUnsent, setSent]) set((now) => now.filter((each) => each.id !== id));
    },
    markSent: (comments: Comment[]) => {
      setUnsent((now) => now.filter((each) => !comments.some(({ id }) => id === each.id)));
      setSent(comments);
    },
  };
}
