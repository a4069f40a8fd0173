import { useState } from 'react';
import type { LogEvent } from '../api/resources.ts';
import { useStream } from '../api/use-stream.ts';
import { Page } from '../controls/card.tsx';
import { Loading, Notice } from '../controls/states.tsx';
import { useCurrentProject } from '../project/current.ts';
import { EventList } from './event-list.tsx';
import { TimeTravel } from './time-travel.tsx';
import { Timeline } from './timeline.tsx';

export function HistoryTab() {
  const { id } = useCurrentProject();
  const { items: events, state } = useStream<LogEvent>(`/api/projects/${id}/events`);
  // Null follows the present.
  const [moment, setMoment] = useState<LogEvent | null>(null);
  return (
    <Page>
      {state === 'refused' && <Notice tone="bad">The history can no longer be read.</Notice>}
      {events.length === 0 ? (
        state !== 'refused' && <Loading />
      ) : (
        <>
          <TimeTravel events={events} moment={moment} onChange={setMoment} />
          <Timeline events={events} moment={moment?.time} />
          <EventList events={events} moment={moment} onVisit={setMoment} />
        </>
      )}
    </Page>
  );
}
