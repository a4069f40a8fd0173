import type { ReviewState } from './use-review.ts';

export const KEYS = {
  'j, k, ↓, ↑': 'The next or the previous line',
  'n, p': 'The next or the previous file',
  Enter: 'Comment on the line, show more lines, or fold the file',
  c: 'Comment on the line or the file',
  C: 'Comment on the removed line, side by side',
  v: 'Mark the file as viewed, and go on',
  x: 'Fold or open the file',
  s: 'Unified or side by side',
  '/': 'Search',
  r: 'Send the review',
  '?': 'These keys',
};

interface Means {
  mayComment: boolean;
  /** The row to start from where the cursor is not in view. */
  from: number;
}

/** Acts on a key that was pressed in the diff. False if it means nothing there. */
export function pressKey(review: ReviewState, key: string, { mayComment, from }: Means): boolean {
  const { rows, files, comments } = review;
  const row = rows[from];
  if (!row) return false;
  const { file } = row;
  const isFolded = rows[row.head + 1]?.file !== file;
  const step = (by: number) => {
    const next = rows[review.cursorIndex === from ? from + by : from] ?? row;
    review.setCursor({ file: next.file.id, key: next.key });
  };
  const stepFile = (by: number) =>
    review.setCursor({ file: (files[files.indexOf(file) + by] ?? file).id });
  const comment = (side: number) => {
    if (row.kind === 'comment') return comments.edit(row.id);
    if (!mayComment) return;
    review.fold(file, false);
    comments.add(file, row.kind === 'lines' ? (row.lines[side] ?? row.lines[1 - side]) : undefined);
  };
  const toggleFold = () => {
    review.fold(file, !isFolded);
    review.setCursor({ file: file.id });
  };
  const actions: Record<string, () => void> = {
    j: () => step(1),
    k: () => step(-1),
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    n: () => stepFile(1),
    p: () => stepFile(-1),
    c: () => comment(1),
    C: () => comment(0),
    x: toggleFold,
    s: () => review.switchLayout(),
    v() {
      review.markViewed(file, !review.isViewed(file));
      stepFile(review.isViewed(file) ? 0 : 1);
    },
    Enter() {
      if (row.kind === 'file') toggleFold();
      else if (row.kind !== 'gap') comment(1);
      else review.opening.mutate({ file, gap: row.gap, end: row.gap === 0 ? 'bottom' : 'top' });
    },
  };
  actions[key]?.();
  return key in actions;
}
