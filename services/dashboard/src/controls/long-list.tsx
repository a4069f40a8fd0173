import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useLayoutEffect, useRef } from 'react';

const NEAR_PX = 40;

interface Props<T> {
  label: string;
  items: readonly T[];
  rowHeight: number;
  className?: string;
  /** Stays at the end as items arrive, until the reader scrolls back. */
  followEnd?: boolean;
  /** The index of an item to bring into view. */
  reveal?: number;
  children: (item: T, index: number) => ReactNode;
}

/** A list of any length: only the rows in view are in the page. `rowHeight` is an estimate. */
export function LongList<T>(props: Props<T>) {
  const { label, items, rowHeight, className = '', followEnd, reveal = -1, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const reading = useRef({ atEnd: true, top: 0 });
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing of it is memoised
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  const height = list.getTotalSize();

  useLayoutEffect(() => {
    if (followEnd && reading.current.atEnd) scroller.current?.scrollTo({ top: height });
  }, [followEnd, height]);

  useEffect(() => {
    if (reveal >= 0) list.scrollToIndex(reveal);
  }, [list, reveal]);

  return (
    <div
      ref={scroller}
      className={`long-list ${className}`}
      role="group"
      aria-label={label}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        const near = scrollHeight - scrollTop - clientHeight < NEAR_PX;
        const { atEnd, top } = reading.current;
        reading.current = { atEnd: near || (atEnd && scrollTop >= top), top: scrollTop };
      }}
    >
      <ul style={{ height }}>
        {list.getVirtualItems().map(({ index, key, start }) => (
          <li
            key={key}
            ref={list.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            style={{ transform: `translateY(${start}px)` }}
          >
            {children(items[index] as T, index)}
          </li>
        ))}
      </ul>
    </div>
  );
}
