import { type RefObject, useEffect } from 'react';

const NEAR_PX = 60;

/** Keeps a growing list's end in view, unless the reader has scrolled back. */
export function useEndInView(scroller: RefObject<HTMLElement | null>, enabled = true): void {
  useEffect(() => {
    const box = scroller.current;
    if (!enabled || !box?.firstElementChild) return;
    const room = () => box.scrollHeight - box.clientHeight;
    let [atEnd, known] = [true, room()];
    function onScroll(this: HTMLElement) {
      // A scroll that comes with a change of size is the browser's doing, not the reader's.
      if (room() === known) atEnd = known - this.scrollTop < NEAR_PX;
    }
    const growth = new ResizeObserver(() => {
      known = room();
      if (atEnd) box.scrollTo({ top: known });
    });
    growth.observe(box);
    growth.observe(box.firstElementChild);
    box.addEventListener('scroll', onScroll);
    return () => {
      growth.disconnect();
      box.removeEventListener('scroll', onScroll);
    };
  }, [scroller, enabled]);
}
