import { type ReactNode, useEffect, useState } from 'react';

/** Longer than the two clicks of a double click are apart. */
const SETTLING_MS = 600;

/**
 * Takes no click that was meant for something else: none in its first moments, when it may have just
 * appeared under the pointer, and no second click, which may land on a button that the first brought.
 */
export function AnswerGuard({ children }: { children: ReactNode }) {
  const [isSettled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLING_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <fieldset
      className="answers"
      disabled={!isSettled}
      onClickCapture={(event) => {
        if (
          event.detail < 2 ||
          !(event.target instanceof Element && event.target.closest('button'))
        )
          return;
        event.preventDefault();
        event.stopPropagation();
      }}
    >
      {children}
    </fieldset>
  );
}
