import { ScrollText } from 'lucide-react';
import { memo, useMemo, useState } from 'react';
import type { Task, TranscriptEntry } from '../api/resources.ts';
import { useStream } from '../api/use-stream.ts';
import { Part } from '../controls/fold.tsx';
import { LongList } from '../controls/long-list.tsx';
import { Markdown } from '../controls/markdown.tsx';
import { Badge, Empty, Loading, Notice, type Tone } from '../controls/states.tsx';
import { count, dateTime, inWords, timeOrDay } from '../controls/wording.ts';
import { TaskMedia } from '../sessions/media.tsx';
import { type Row, withResults } from '../steps/grouping.ts';
import { Step } from '../steps/step.tsx';

const FOLDED = /^(?:.{0,300}\n){0,7}.{0,300}/;

const ROLE_TONES: [RegExp, Tone][] = [
  [/^reviewer$/, 'busy'],
  [/^designer$/, 'good'],
  [/ specialist$/, 'warn'],
];

function Speaker({ source }: { source: string }) {
  const tone = ROLE_TONES.find(([role]) => role.test(source))?.[1];
  return tone ? <Badge tone={tone}>{source}</Badge> : <strong>{source}</strong>;
}

const Heading = ({ entry: { source, time }, what }: { entry: TranscriptEntry; what?: string }) => (
  <small className="row">
    <Speaker source={source} />
    <span className="grow">{what}</span>
    <span title={dateTime(time)}>{timeOrDay(time)}</span>
  </small>
);

const StepEntry = ({ entry, result }: Row) => (
  <div className="transcript-entry">
    <Heading entry={entry} />
    <Step entry={entry}>{result !== undefined && <Part name="result" text={result} />}</Step>
  </div>
);

const Entry = memo(function Entry({ entry }: { entry: TranscriptEntry }) {
  const { kind, tool, text } = entry;
  const [whole, setWhole] = useState(false);
  const start = kind === 'text' ? text : (FOLDED.exec(text)?.[0] ?? '');
  const cut = start.length < text.trimEnd().length;
  return (
    <div className="transcript-entry" data-kind={kind}>
      <Heading entry={entry} what={kind === 'text' ? undefined : (tool ?? inWords(kind))} />
      {kind === 'text' ? <Markdown text={text} /> : <pre>{whole ? text : start}</pre>}
      {cut && (
        <button className="link" aria-expanded={whole} onClick={() => setWhole(!whole)}>
          {whole ? 'Show less' : 'Show all'}
        </button>
      )}
    </div>
  );
});

interface Props {
  url: string;
  /** Its workspace has the pictures that the agent showed. */
  task?: Task;
  /** Only what this one printed. */
  source?: string;
}

export function TaskTranscript({ task, source }: { task: Task; source?: string }) {
  const url = `/api/projects/${task.project}/tasks/${encodeURIComponent(task.id)}/transcript`;
  return <Transcript url={url} task={task} source={source} />;
}

export function Transcript({ url, task, source }: Props) {
  const { items: all, state } = useStream<TranscriptEntry>(url);
  const [chosen, choose] = useState('');
  const only = source ?? chosen;
  const { items, sources } = useMemo(
    () => ({
      items: withResults(only ? all.filter((entry) => entry.source === only) : all),
      sources: [...new Set(all.map((entry) => entry.source))],
    }),
    [all, only],
  );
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
      {!source && sources.length > 1 && (
        <select
          aria-label="Whose entries"
          className="transcript-source"
          value={chosen}
          onChange={({ target }) => choose(target.value)}
        >
          <option value="">Everyone</option>
          {sources.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      <LongList
        key={only}
        label="Transcript"
        className="fills"
        items={items}
        rowHeight={64}
        followEnd
      >
        {({ entry, result }) => {
          if (entry.step) return <StepEntry entry={entry} result={result} />;
          return entry.kind === 'media' && task ? (
            <TaskMedia task={task} entry={entry} />
          ) : (
            <Entry entry={entry} />
          );
        }}
      </LongList>
      <small>{count(items.length, 'row')}</small>
    </>
  );
}
