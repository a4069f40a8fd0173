import { useMemo } from 'react';
import { usePast, useTasks } from '../api/reads.ts';
import type { Project, StoryEntry, Task } from '../api/resources.ts';
import { type RestedParameter } from '../controls/address.ts';
import { Card } from '../controls/card.tsx';
import { Badge, Loaded, Loading, Notice } from '../controls/states.tsx';
import { count, dateTime, money } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { progressOf, standingOf } from '../project/standing.ts';
import { standingOf as taskStanding } from '../tasks/standing.ts';

/** More tasks than this are shown as a mosaic. */
const NAMED = 8;

function Snapshot({ project, tasks }: { project: Project; tasks: Task[] }) {
  const { label, tone } = standingOf(project);
  const { done, total } = progressOf(project);
  const facts = [
    project.prd ? `PRD revision ${project.prd.revision}` : 'No PRD',
    total > 0 ? `${done} of ${count(total, 'task')} done` : 'No tasks',
    project.proofHeadline,
    `${money(project.spentUsd)} spent`,
  ];
  const standings = tasks.map((task) => ({ ...task, ...taskStanding(task) }));
  return (
    <div className="stack" role="group" aria-label="The project then">
      <p>
        <Badge tone={tone}>{label}</Badge> {facts.filter(Boolean).join(' · ')}
      </p>
      {tasks.length > NAMED ? (
        <div className="mosaic">
          {standings.map(({ id, title, label, tone }) => (
            <span key={id} className={tone} title={`${title}: ${label}`} />
          ))}
        </div>
      ) : (
        tasks.length > 0 && (
          <ul className="stack tight">
            {standings.map(({ id, title, label, tone }) => (
              <li key={id} className="row spread">
                <small className="clip" title={title}>
                  {title.replaceAll('`', '')}
                </small>
                <Badge tone={tone}>{label}</Badge>
              </li>
            ))}
          </ul>
        )
      )}
    </div>
  );
}

function Now() {
  const project = useCurrentProject();
  const query = useTasks(project.id);
  return <Loaded query={query}>{(tasks) => <Snapshot project={project} tasks={tasks} />}</Loaded>;
}

/** Under a past date stands that moment or nothing: never the present, nor the last moment read. */
function Then({ past }: { past: ReturnType<typeof usePast> }) {
  if (past.data) return <Snapshot {...past.data} />;
  if (!past.error || past.isFetching) return <Loading />;
  return (
    <Notice tone="bad">
      The project could not be read as it was then.{' '}
      <button className="link" onClick={() => void past.refetch()}>
        Try again
      </button>
    </Notice>
  );
}

export function TimeTravel({
  entries,
  moment,
}: {
  entries: StoryEntry[];
  moment: RestedParameter;
}) {
  const { value, rested, set } = moment;
  // Each moment is a replay on the server, so a drag asks only where it rests.
  const past = usePast(useCurrentProject().id, value === rested ? rested : null);
  // The entries of one command share a position, and no state lies between them.
  const stops = useMemo(
    () => entries.filter(({ position }, index) => position !== entries[index + 1]?.position),
    [entries],
  );
  const now = stops.length;
  const stop = value === null ? now : stops.findLastIndex(({ position }) => position <= +value);
  const time =
    String(stops[stop]?.position) === value ? stops[stop]?.time : past.data?.project.asOf?.time;
  const when = time ? dateTime(time) : 'An earlier moment';

  return (
    <div className={value === null ? 'aside time-travel now' : 'aside time-travel'}>
      <Card
        title={value === null ? 'As it is now' : 'As it was'}
        about={value === null ? 'Drag to see it as it was.' : when}
        actions={
          value !== null && (
            <button className="link" onClick={() => set(null)}>
              Back to now
            </button>
          )
        }
      >
        <input
          type="range"
          aria-label="Moment"
          aria-valuetext={value === null ? 'Now' : when}
          max={now}
          value={Math.max(0, stop)}
          onChange={({ target }) => set(stops[target.valueAsNumber]?.position.toString() ?? null)}
        />
        {value === null ? <Now /> : <Then past={past} />}
      </Card>
    </div>
  );
}
