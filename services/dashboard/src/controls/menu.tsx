import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useId, useRef } from 'react';

const WIDTH_PX = 220;
const MARGIN_PX = 8;

/** A button that shows a few more. The browser closes them at Escape, or a click elsewhere. */
export function Menu(props: { label: string; icon: LucideIcon; children: ReactNode }) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);

  function place() {
    if (!button.current || !list.current) return;
    const { left, bottom } = button.current.getBoundingClientRect();
    Object.assign(list.current.style, {
      top: `${bottom + 4}px`,
      left: `${Math.min(left, innerWidth - WIDTH_PX - MARGIN_PX)}px`,
      width: `${WIDTH_PX}px`,
      maxHeight: `${innerHeight - bottom - 2 * MARGIN_PX}px`,
    });
  }

  return (
    <>
      <button
        ref={button}
        type="button"
        className="icon"
        aria-label={props.label}
        title={props.label}
        popoverTarget={id}
        onClick={place}
      >
        <props.icon size={16} />
      </button>
      <div
        ref={list}
        id={id}
        popover="auto"
        className="menu-list"
        role="group"
        aria-label={props.label}
        onClick={({ target, currentTarget }) =>
          target instanceof Element && target.closest('button') && currentTarget.hidePopover()
        }
      >
        {props.children}
      </div>
    </>
  );
}

export const MenuItem = (props: { icon: LucideIcon; onClick: () => void; children: string }) => (
  <button type="button" onClick={props.onClick}>
    <props.icon size={15} /> <span className="clip">{props.children}</span>
  </button>
);
