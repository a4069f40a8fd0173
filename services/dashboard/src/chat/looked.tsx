import { useEffect, useState } from 'react';
import type { TranscriptEntry } from '../api/resources.ts';
import { follow } from '../api/stream.ts';
import { Disclosure, Part } from '../controls/fold.tsx';
import { Markdown } from '../controls/markdown.tsx';
import { count } from '../controls/wording.ts';
import { Step } from '../steps/step.tsx';

/** Fetches one call's result. A later job may use the same id, so the first one after the call counts. */
function Result({ url, entry: { call = '', time } }: { url: string; entry: TranscriptEntry }) {
  const [text, setText] = useState<string>();
  useEffect(() => {
    const stop = new AbortController();
    // It asks again and again, since a call that was cut short would hold a connection for ever.
    void follow<TranscriptEntry>(`${url}?follow=false&call=${encodeURIComponent(call)}`, {
      signal: stop.signal,
      onItems(items) {
        const found = items.find((item) => item.kind === 'tool_result' && item.time >= time);
        if (!found) return;
        setText(found.text);
        stop.abort();
      },
    });
    return () => stop.abort();
  }, [url, call, time]);
  return <Part name="result" text={text ?? '…'} />;
}

interface Props {
  /** Of the Product Owner's transcript. */
  url: string;
  entries: TranscriptEntry[] | undefined;
  /** The Product Owner is still at it. */
  live?: boolean;
}

/** What the Product Owner read on the way to a message. It is open while it grows. */
export function Looked({ url, entries, live = false }: Props) {
  if (!entries) return null;
  const steps = count(entries.filter(({ step }) => step).length, 'step');
  return (
    <Disclosure
      className="looked"
      summary={`${live ? 'Looking' : 'Looked'} at the code · ${steps}`}
      startsOpen={live}
    >
      <div>
        {entries.map((entry, index) =>
          entry.step ? (
            <Step key={index} entry={entry}>
              <Result url={url} entry={entry} />
            </Step>
          ) : entry.kind === 'text' ? (
            <Markdown key={index} text={entry.text} />
          ) : (
            <p key={index}>{entry.text}</p>
          ),
        )}
      </div>
    </Disclosure>
  );
}
