import { type MouseEvent, type PointerEvent, useCallback, useRef, useState } from 'react';
import type { BrowserAction, Media } from '../api/resources.ts';
import { useSource } from '../steps/media.tsx';
import { keyOf } from './browsing.ts';
import { WAY_OUT, wayOut } from './way-out.ts';

interface Props {
  picture: Media;
  title: string;
  act: (action: BrowserAction) => void;
}

/** A page as a picture. Keys go to an unseen field, which is what brings up a phone's keyboard or an IME. */
export function PagePicture({ picture, title, act }: Props) {
  const source = useSource(picture);
  const keys = useRef<HTMLTextAreaElement>(null);
  const [leaves] = useState(wayOut);

  const fitPage = useCallback(
    (box: HTMLDivElement) => {
      const resizing = new ResizeObserver(() =>
        act({ action: 'resize', width: box.clientWidth, height: box.clientHeight }),
      );
      resizing.observe(box);
      return () => resizing.disconnect();
    },
    [act],
  );

  function click({ currentTarget: image, nativeEvent }: MouseEvent<HTMLImageElement>) {
    const scale = image.naturalWidth / image.clientWidth;
    act({ action: 'click', x: nativeEvent.offsetX * scale, y: nativeEvent.offsetY * scale });
    keys.current?.focus();
  }

  function drag({ pointerType, movementX, movementY }: PointerEvent) {
    if (pointerType === 'touch') act({ action: 'scroll', x: -movementX, y: -movementY });
  }

  function type(field: HTMLTextAreaElement) {
    if (field.value) act({ action: 'type', text: field.value });
    field.value = '';
  }

  return (
    <div
      ref={fitPage}
      className="page-picture"
      onWheel={({ deltaX: x, deltaY: y }) => act({ action: 'scroll', x, y })}
    >
      <img ref={source} alt={title} draggable={false} onClick={click} onPointerMove={drag} />
      <textarea
        ref={keys}
        aria-label="Type into the page"
        autoCapitalize="none"
        onInput={({ currentTarget, nativeEvent }) => nativeEvent.isComposing || type(currentTarget)}
        onCompositionEnd={({ currentTarget }) => type(currentTarget)}
        onKeyDown={(event) => {
          const key = keyOf(event);
          if (leaves(event) || !key || event.nativeEvent.isComposing) return;
          event.preventDefault();
          act({ action: 'press', key });
        }}
      />
      <small className="way-out">{WAY_OUT}</small>
    </div>
  );
}
