import type { ReactNode } from 'react';
import type { LogEvent, StoryEntry } from '../api/resources.ts';
import { useStream } from '../api/use-stream.ts';
import { useParameter, useRestedParameter } from '../controls/address.ts';
import { Page } from '../controls/card.tsx';
import { Switch } from '../controls/form.tsx';
import { Loading, Notice } from '../controls/states.tsx';
import { useCurrentProject } from '../project/current.ts';
import { EventList } from './event-list.tsx';
import './history.css';
import { Story } from './story.tsx';
import { TimeTravel } from './time-travel.tsx';
import { Timeline } from './timeline.tsx';

const VIEWS = { story: 'Story', work: 'Who worked when', events: 'Raw events' };

function Streamed<T>(props: { name: 'story' | 'events'; children: (items: T[]) => ReactNode }) {
  const { items, state } = useStream<T>(`/api/projects/${useCurrentProject().id}/${props.name}`);
  if (state === 'refused') return <Notice tone="bad">The history cannot be read.</Notice>;
  return items.length === 0 ? <Loading /> : props.children(items);
}

function History({ entries }: { entries: StoryEntry[] }) {
  const [chosen, choose] = useParameter('view');
  const view = chosen === 'work' || chosen === 'events' ? chosen : 'story';
  // A position in the log. Without one, the page follows the present.
  const moment = useRestedParameter('at');
  const until = Number(moment.rested ?? NaN) || Infinity;
  function visit(position: number) {
    moment.set(String(position));
    document.querySelector('.page')?.scrollTo({ top: 0 });
  }
  return (
    <>
      <Switch
        label="History view"
        labels={VIEWS}
        value={view}
        onChange={(next) => choose(next === 'story' ? null : next)}
      />
      <div className="with-aside history">
        <TimeTravel entries={entries} moment={moment} />
        {view === 'story' ? (
          <Story entries={entries} until={until} onVisit={visit} />
        ) : (
          <Streamed<LogEvent> name="events">
            {(events) =>
              view === 'work' ? (
                <Timeline events={events} until={until} />
              ) : (
                <EventList events={events} until={until} onVisit={visit} />
              )
            }
          </Streamed>
        )}
      </div>
    </>
  );
}

export const HistoryTab = () => (
  <Page>
    <Streamed<StoryEntry> name="story">{(entries) => <History entries={entries} />}</Streamed>
  </Page>
);
