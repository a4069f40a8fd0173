import { SearchX } from 'lucide-react';
import { useDeferredValue, useState } from 'react';
import type { StoryEntry } from '../api/resources.ts';
import { useParameter, useRestedParameter } from '../controls/address.ts';
import { Card } from '../controls/card.tsx';
import { Markdown } from '../controls/markdown.tsx';
import { Empty, type Tone } from '../controls/states.tsx';
import { dateTime, matches } from '../controls/wording.ts';
import { Filter } from './filter.tsx';
import { usePeople } from './people.ts';
import { StorySentence, textOf, withNames } from './story-sentence.tsx';

const AT_ONCE = 100;
/** A reason longer than this, or of more lines, starts folded. */
const SHORT = { characters: 240, lines: 4 };

const TONES: Record<StoryEntry['tone'], Tone> = {
  plain: 'quiet',
  good: 'good',
  warning: 'warn',
  bad: 'bad',
};

const days = new Intl.DateTimeFormat(undefined, { dateStyle: 'full' });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

function Reason({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  const isLong = text.length > SHORT.characters || text.split('\n').length > SHORT.lines;
  const start = text.replace(/^ *(`{3,}.*|#+ |- )|\*\*|`/gm, '').slice(0, 2 * SHORT.characters);
  return (
    <div className="story-reason">
      {isLong && !open ? <p className="two-lines">{start}</p> : <Markdown text={text} />}
      {isLong && (
        <button className="link" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? 'Show less' : 'Show all'}
        </button>
      )}
    </div>
  );
}

function Entry({ entry, onVisit }: { entry: StoryEntry; onVisit: (position: number) => void }) {
  const { time, position, tone, sentence, reason } = entry;
  return (
    <li className={TONES[tone]}>
      <button
        className="link story-time"
        title={`Show the project as it was then: ${dateTime(time)}`}
        onClick={() => onVisit(position)}
      >
        <time dateTime={time}>{clock.format(new Date(time))}</time>
      </button>
      <div className="story-told">
        <p>
          <StorySentence sentence={sentence} />
        </p>
        {reason && <Reason text={reason} />}
      </div>
    </li>
  );
}

interface Props {
  entries: StoryEntry[];
  /** The last position to tell of. */
  until: number;
  onVisit: (position: number) => void;
}

export function Story({ entries, until, onVisit }: Props) {
  const typed = useRestedParameter('filter');
  const [filter, setFilter] = [typed.value ?? '', (text: string) => typed.set(text || null)];
  const [length, setLength] = useParameter('length');
  const nameOf = usePeople();
  const most = Math.max(AT_ONCE, Number(length) || 0);
  const query = useDeferredValue(filter);
  const found = entries
    .filter(({ position }) => position <= until)
    .map((entry) => ({ ...entry, sentence: withNames(entry.sentence, nameOf) }))
    .filter(
      ({ sentence, reason = '' }) => !query || matches(`${textOf(sentence)} ${reason}`, query),
    )
    .reverse();

  const byDay = new Map<string, StoryEntry[]>();
  for (const entry of found.slice(0, most)) {
    const day = days.format(new Date(entry.time));
    byDay.set(day, [...(byDay.get(day) ?? []), entry]);
  }
  return (
    <Card
      title="What happened"
      about={until === Infinity ? 'The latest is first.' : 'Up to the moment that you chose.'}
      actions={<Filter label="Filter the story" text={filter} onChange={setFilter} />}
    >
      {found.length === 0 && (
        <Empty icon={SearchX} title={query ? 'Nothing matches' : 'The project had not started'} />
      )}
      {[...byDay].map(([day, told]) => (
        <div key={day} className="story">
          <h3>{day}</h3>
          <ol>
            {told.map((entry) => (
              <Entry key={entry.id} entry={entry} onVisit={onVisit} />
            ))}
          </ol>
        </div>
      ))}
      {found.length > most && (
        <button onClick={() => setLength(String(most + AT_ONCE), true)}>Show earlier</button>
      )}
    </Card>
  );
}
