import { memo } from 'react';
import { runsOf } from './colour-codes.ts';
import './output.css';

/** What a program printed, in its colours. */
export const Output = memo(function Output({ text }: { text: string }) {
  return (
    <pre className="output">
      {runsOf(text).map(({ text, classes }, index) =>
        classes ? (
          <span key={index} className={classes}>
            {text}
          </span>
        ) : (
          text
        ),
      )}
    </pre>
  );
});
