import { SearchX } from 'lucide-react';
import { useDeferredValue, useMemo } from 'react';
import type { LogEvent } from '../api/resources.ts';
import { useParameter, useRestedParameter } from '../controls/address.ts';
import { Card, Facts } from '../controls/card.tsx';
import { Dialog } from '../controls/dialog.tsx';
import { LongList } from '../controls/long-list.tsx';
import { Empty } from '../controls/states.tsx';
import { count, dateTime, inWords, matches, timeOrDay } from '../controls/wording.ts';
import { gistOf } from './event-data.ts';
import { Filter } from './filter.tsx';

type Index = Map<string, LogEvent>;

function causeOf({ causedBy, actor }: LogEvent, index: Index): string {
  const cause = index.get(causedBy);
  if (cause?.type === 'JobRequested') return `the job ${gistOf(cause)}`;
  if (cause) return inWords(cause.type);
  return actor.kind === 'service' ? `a report from ${actor.id}` : `a request from ${actor.id}`;
}

interface OneProps {
  event: LogEvent;
  index: Index;
  onOpen: (id: string | null) => void;
  onVisit: (position: number) => void;
}

function EventDrawer({ event, index, onOpen, onVisit }: OneProps) {
  const cause = index.get(event.causedBy);
  const effects = [...index.values()].filter(({ causedBy }) => causedBy === event.id);
  const link = (to: LogEvent) => (
    <div key={to.id}>
      <button className="link" onClick={() => onOpen(to.id)}>
        {inWords(to.type)} {to.id}
      </button>{' '}
      <span className="muted">{gistOf(to)}</span>
    </div>
  );
  const facts = {
    Event: <code>{event.id}</code>,
    Time: dateTime(event.time),
    By: `${event.actor.id} (${event.actor.kind})`,
    'Caused by': cause ? link(cause) : <code>{event.causedBy}</code>,
    'Led to': effects.length > 0 && effects.map(link),
  };
  function visit() {
    onOpen(null);
    onVisit(event.position);
  }
  return (
    <Dialog title={inWords(event.type)} shape="drawer" onClose={() => onOpen(null)}>
      <Facts facts={facts} />
      <div>
        <button onClick={visit}>Show the project as it was then</button>
      </div>
      <pre className="output">{JSON.stringify(event.data, null, 2)}</pre>
    </Dialog>
  );
}

interface Props {
  events: LogEvent[];
  /** The last position to list. */
  until: number;
  onVisit: (position: number) => void;
}

export function EventList({ events, until, onVisit }: Props) {
  const typed = useRestedParameter('match');
  const [filter, setFilter] = [typed.value ?? '', (text: string) => typed.set(text || null)];
  const query = useDeferredValue(filter);
  const [opened, setOpen] = useParameter('event');
  const index = useMemo(() => new Map(events.map((event) => [event.id, event])), [events]);
  const open = index.get(opened ?? '');
  const found = useMemo(() => {
    const wanted = (event: LogEvent) =>
      matches(`${event.type} ${event.id} ${event.actor.id} ${gistOf(event)}`, query);
    return query ? events.filter(wanted) : events;
  }, [events, query]);
  const shown = found.filter(({ position }) => position <= until).reverse();

  return (
    <Card
      title="Events"
      about={`${count(shown.length, 'event')}, the latest first`}
      actions={<Filter label="Filter events" text={filter} onChange={setFilter} />}
    >
      {shown.length === 0 ? (
        <Empty icon={SearchX} title="No event matches" />
      ) : (
        <LongList label="Events" className="events" items={shown} rowHeight={53}>
          {(event) => (
            <button className="event" onClick={() => setOpen(event.id)}>
              <small title={dateTime(event.time)}>{timeOrDay(event.time)}</small>
              <span className="clip">
                <strong>{inWords(event.type)}</strong>{' '}
                <span className="muted">{gistOf(event)}</span>
              </span>
              <small className="clip">after {causeOf(event, index)}</small>
            </button>
          )}
        </LongList>
      )}
      {open && <EventDrawer event={open} index={index} onOpen={setOpen} onVisit={onVisit} />}
    </Card>
  );
}
