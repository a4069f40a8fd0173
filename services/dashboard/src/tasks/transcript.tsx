import { ScrollText } from 'lucide-react';
import { memo, useState } from 'react';
import type { Task, TranscriptEntry } from '../api/resources.ts';
import { useStream } from '../api/use-stream.ts';
import { LongList } from '../controls/long-list.tsx';
import { Markdown } from '../controls/markdown.tsx';
import { Empty, Loading, Notice } from '../controls/states.tsx';
import { count, dateTime, inWords, timeOrDay } from '../controls/wording.ts';
import { TaskMedia } from '../sessions/media.tsx';

const FOLDED = /^(?:.{0,300}\n){0,7}.{0,300}/;

const Entry = memo(function Entry({ entry }: { entry: TranscriptEntry }) {
  const { kind, source, tool, text, time } = entry;
  const [whole, setWhole] = useState(false);
  const start = kind === 'text' ? text : (FOLDED.exec(text)?.[0] ?? '');
  const cut = start.length < text.trimEnd().length;
  return (
    <div className="transcript-entry" data-kind={kind}>
      <small className="row">
        <strong>{source}</strong>
        <span className="grow">{kind !== 'text' && (tool ?? inWords(kind))}</span>
        <span title={dateTime(time)}>{timeOrDay(time)}</span>
      </small>
      {kind === 'text' ? <Markdown text={text} /> : <pre>{whole ? text : start}</pre>}
      {cut && (
        <button className="link" aria-expanded={whole} onClick={() => setWhole(!whole)}>
          {whole ? 'Show less' : 'Show all'}
        </button>
      )}
    </div>
  );
});

/** With `source`, only what that one printed. */
export function Transcript({ task, source }: { task: Task; source?: string }) {
  const url = `/api/projects/${task.project}/tasks/${encodeURIComponent(task.id)}/transcript`;
  const { items: all, state } = useStream<TranscriptEntry>(url);
  const items = source ? all.filter((entry) => entry.source === source) : all;
  if (state === 'refused')
    return <Notice tone="bad">This transcript can no longer be read.</Notice>;
  if (items.length === 0) {
    if (state === 'opening') return <Loading />;
    return (
      <Empty icon={ScrollText} title="Nothing has been printed yet">
        It appears here as it happens.
      </Empty>
    );
  }
  return (
    <>
      <LongList label="Transcript" className="fills" items={items} rowHeight={64} followEnd>
        {(entry) =>
          entry.kind === 'media' ? <TaskMedia task={task} entry={entry} /> : <Entry entry={entry} />
        }
      </LongList>
      <small>{count(items.length, 'row')}</small>
    </>
  );
}
