import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useRef } from 'react';
import { useEndInView } from './end-in-view.ts';

interface Props<T> {
  label: string;
  items: readonly T[];
  rowHeight: number;
  className?: string;
  /** Stays at the end as items arrive, until the reader scrolls back. */
  followEnd?: boolean;
  children: (item: T) => ReactNode;
}

/** A list of any length: only the rows in view are in the page. `rowHeight` is an estimate. */
export function LongList<T>(props: Props<T>) {
  const { label, items, rowHeight, className = '', followEnd = false, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  useEndInView(scroller, followEnd);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing of it is memoised
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });

  return (
    <div
      ref={scroller}
      className={`long-list ${className}`}
      role="group"
      aria-label={label}
      tabIndex={0}
    >
      <ul style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, key, start }) => (
          <li
            key={key}
            ref={list.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            style={{ transform: `translateY(${start}px)` }}
          >
            {children(items[index] as T)}
          </li>
        ))}
      </ul>
    </div>
  );
}
