import { ScrollText } from 'lucide-react';
import { use, useMemo } from 'react';
import type { Task, TranscriptEntry } from '../api/resources.ts';
import { useStream } from '../api/use-stream.ts';
import { useWorkspaceOf } from '../api/workspaces.ts';
import { useParameter } from '../controls/address.ts';
import { LongList } from '../controls/long-list.tsx';
import { Badge, Empty, Loading, Notice, type Tone } from '../controls/states.tsx';
import { dateTime, timeOrDay } from '../controls/wording.ts';
import { CurrentProject } from '../project/current.ts';
import { Entry } from '../steps/entry.tsx';
import { MediaOf } from '../steps/media.tsx';
import { RefusedKey, useRefusedKey } from '../steps/refused-key.tsx';
import { rowsOf } from '../steps/rows.ts';

const ROLE_TONES: [RegExp, Tone][] = [
  [/^reviewer$/, 'busy'],
  [/^designer$/, 'good'],
  [/ specialist$/, 'warn'],
];

function Speaker({ entry: { source, attempt = 1, time } }: { entry: TranscriptEntry }) {
  const tone = ROLE_TONES.find(([role]) => role.test(source))?.[1];
  return (
    <small className="row speaker">
      {tone ? <Badge tone={tone}>{source}</Badge> : <strong>{source}</strong>}
      <span className="grow">{attempt > 1 && `attempt ${attempt}`}</span>
      <span title={dateTime(time)}>{timeOrDay(time)}</span>
    </small>
  );
}

interface Props {
  url: string;
  /** Paths are named from here, where the entries do not say where their agent worked. */
  folder?: string;
  /** Only what this one printed. */
  source?: string;
}

function Entries({ url, folder, source }: Props) {
  const { items: all, state } = useStream<TranscriptEntry>(url);
  const [asked, choose] = useParameter('speaker');
  const sources = useMemo(() => [...new Set(all.map((entry) => entry.source))], [all]);
  const only = source ?? sources.find((name) => name === asked) ?? '';
  const items = useMemo(() => {
    const rows = rowsOf(only ? all.filter((entry) => entry.source === only) : all, folder);
    return rows.map(({ key, ...row }, index) => {
      const before = rows[index - 1]?.entry;
      const goesOn = before?.source === row.entry.source && before.attempt === row.entry.attempt;
      return { row, goesOn };
    });
  }, [all, only, folder]);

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
          value={only}
          onChange={({ target }) => choose(target.value || null, true)}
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
        {({ row, goesOn }) => (
          <div className="transcript-entry">
            {!goesOn && <Speaker entry={row.entry} />}
            <Entry {...row} />
          </div>
        )}
      </LongList>
    </>
  );
}

export function TaskTranscript({ task, source }: { task: Task; source?: string }) {
  const url = `/api/projects/${task.project}/tasks/${encodeURIComponent(task.id)}/transcript`;
  const workspace = useWorkspaceOf(task);
  const refused = useRefusedKey(task.project);
  return (
    <MediaOf workspace={workspace}>
      {refused && task.waitingFor && !source && <RefusedKey question={refused} />}
      <Entries url={url} folder={workspace?.path ?? undefined} source={source} />
    </MediaOf>
  );
}

/** One that is no task's, such as the tester's. */
export function Transcript({ url }: { url: string }) {
  const refused = useRefusedKey(use(CurrentProject)?.id);
  return (
    <>
      {refused && <RefusedKey question={refused} />}
      <Entries url={url} />
    </>
  );
}
