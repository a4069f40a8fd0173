import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { type RefObject, useCallback, useEffect, useEffectEvent } from 'react';
import { pressKey } from './keys.ts';
import { RowView } from './row-views.tsx';
import type { Row } from './rows.ts';
import type { ReviewState } from './use-review.ts';

/** Estimates. A row is measured once it is drawn. */
const HEIGHTS = { file: 41, lines: 20, gap: 28, note: 28, finding: 90, comment: 90 };

interface Props {
  review: ReviewState;
  scroller: RefObject<HTMLDivElement | null>;
  mayComment: boolean;
  mayOpenGaps: boolean;
  /** Told which file is being read, once scrolling has stopped. */
  onReading: (file: string) => void;
}

/** For a screen reader, which cannot see where the cursor is. */
function spoken(row: Row | undefined): string {
  if (row?.kind === 'file') return row.file.id;
  const lines = row?.kind === 'lines' ? [...new Set(row.lines)].flatMap((line) => line ?? []) : [];
  return lines
    .map(({ kind, before, after, text }) => `${kind} ${after ?? before}: ${text}`)
    .join('. ');
}

export function DiffList({ review, scroller, onReading, ...rights }: Props) {
  const { rows, cursor, cursorIndex, comments } = review;
  const edited = rows.findIndex((row) => row.kind === 'comment' && row.id === comments.editing);
  const isAtFile = rows[cursorIndex]?.kind === 'file';
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing of it is memoised
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => HEIGHTS[rows[index]?.kind ?? 'lines'],
    overscan: 15,
    scrollPaddingStart: isAtFile ? 0 : HEIGHTS.file,
    // The row of the file in view stays at the top, and a comment that is being typed keeps its focus.
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) => {
        const kept = [rows[range.startIndex]?.head ?? -1, edited].filter((index) => index >= 0);
        return [...new Set([...kept, ...defaultRangeExtractor(range)])].sort((a, b) => a - b);
      },
      [rows, edited],
    ),
  });
  const items = list.getVirtualItems();
  const { startIndex = 0, endIndex = 0 } = list.range ?? {};
  const stuck = rows[startIndex]?.head;
  const from = cursorIndex >= startIndex && cursorIndex <= endIndex ? cursorIndex : startIndex;

  const showCursor = useEffectEvent(() => {
    const isJump = cursor?.key === undefined;
    const align = cursor?.atTop || (isJump && isAtFile) ? 'start' : isJump ? 'center' : 'auto';
    if (cursorIndex >= 0) list.scrollToIndex(cursorIndex, { align });
  });
  useEffect(() => showCursor(), [cursor]);

  // The first two rows in view may be hidden by the file's own.
  const top = rows[startIndex === stuck ? startIndex : startIndex + 2];
  useEffect(() => review.noteTopRow(top));

  const reading = list.isScrolling ? undefined : rows[from]?.file.id;
  const tell = useEffectEvent(onReading);
  useEffect(() => void (reading && tell(reading)), [reading]);

  return (
    <div
      ref={scroller}
      className="diff-list"
      role="group"
      aria-label="Diff"
      tabIndex={0}
      onKeyDown={(event) => {
        const { target, key, ctrlKey, metaKey, altKey } = event;
        const isOthers =
          target instanceof HTMLTextAreaElement || (key === 'Enter' && target !== scroller.current);
        if (isOthers || ctrlKey || metaKey || altKey) return;
        // While the list catches up with a jump, the cursor is ahead of what is in view.
        const start = list.isScrolling && cursorIndex >= 0 ? cursorIndex : from;
        if (!pressKey(review, key, { ...rights, from: start })) return;
        event.preventDefault();
        scroller.current?.focus();
      }}
    >
      <ul style={{ height: list.getTotalSize() }}>
        {items.map(({ index, key, start }) => (
          <li
            key={key}
            ref={list.measureElement}
            data-index={index}
            className={index === stuck ? 'stuck' : undefined}
            aria-current={index === cursorIndex || undefined}
            style={index === stuck ? undefined : { top: start }}
          >
            <RowView
              {...rights}
              row={rows[index] as Row}
              review={review}
              leave={() => scroller.current?.focus()}
            />
          </li>
        ))}
      </ul>
      <p className="spoken" aria-live="polite">
        {cursor?.key !== undefined && spoken(rows[cursorIndex])}
      </p>
    </div>
  );
}
