import { useEffect, useState } from 'react';
import type { TranscriptEntry } from '../api/resources.ts';
import { follow } from '../api/stream.ts';
import { Disclosure, Part } from '../controls/fold.tsx';
import { Markdown } from '../controls/markdown.tsx';
import { count } from '../controls/wording.ts';
import { ToolCall } from '../steps/call.tsx';
import { callOf } from '../steps/calls.ts';
import '../steps/steps.css';

interface StepProps {
  url: string;
  entry: TranscriptEntry;
}

/** Fetches one call's result. A later job may use the same id, so the first one after the call counts. */
function useResult({ url, entry: { call = '', time } }: StepProps) {
  const [result, setResult] = useState<TranscriptEntry>();
  useEffect(() => {
    const stop = new AbortController();
    // It asks again and again, since a call that was cut short would hold a connection for ever.
    void follow<TranscriptEntry>(`${url}?follow=false&call=${encodeURIComponent(call)}`, {
      signal: stop.signal,
      onItems(items) {
        const found = items.find((item) => item.kind === 'tool_result' && item.time >= time);
        if (!found) return;
        setResult(found);
        stop.abort();
      },
    });
    return () => stop.abort();
  }, [url, call, time]);
  return result;
}

const Result = (props: StepProps) => <Part name="Result" text={useResult(props)?.text ?? '…'} />;

const Command = (props: StepProps) => (
  <ToolCall call={callOf({ entry: props.entry, result: useResult(props) })} />
);

/** A command shows its output at once. Any other result is fetched when its step is opened. */
function Step(props: StepProps) {
  const call = callOf({ entry: props.entry });
  if (call.kind === 'command') return <Command {...props} />;
  return (
    <ToolCall call={call}>
      <Result {...props} />
    </ToolCall>
  );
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
            <Step key={index} url={url} entry={entry} />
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
