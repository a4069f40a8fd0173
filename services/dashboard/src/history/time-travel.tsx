import { useEffect, useMemo, useState } from 'react';
import { usePast, useTasks } from '../api/reads.ts';
import type { LogEvent, Project, Task } from '../api/resources.ts';
import { Card } from '../controls/card.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Badge, Failure } from '../controls/states.tsx';
import { clockTime, count, dateTime, inWords, money } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { progressOf, standingOf } from '../project/standing.ts';
import { standingOf as taskStanding } from '../tasks/standing.ts';

/** Each moment is a replay on the server, so a drag asks only where it rests. */
const REST_MS = 120;
/** More tasks than this are shown as a mosaic. */
const NAMED = 24;

function useRested<T>(value: T): T {
  const [rested, setRested] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setRested(value), REST_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return rested;
}

function Snapshot({ project, tasks }: { project: Project; tasks: Task[] }) {
  const { label, tone } = standingOf(project);
  const { done, total } = progressOf(project);
  const facts = [
    project.node && `At ${inWords(project.node)}`,
    project.prd ? `PRD revision ${project.prd.revision}` : 'No PRD',
    total > 0 ? `${done} of ${count(total, 'task')} done` : 'No tasks',
    project.proofHeadline,
    `${money(project.spentUsd)} spent`,
  ];
  return (
    <div className="stack snapshot" role="group" aria-label="The project then">
      <div className="row wrap">
        <Badge tone={tone}>{label}</Badge>
        {facts.filter(Boolean).join(' · ')}
      </div>
      {project.waitingFor && (
        <small className="two-lines">
          <Sentence text={project.waitingFor} />
        </small>
      )}
      <div className={tasks.length > NAMED ? 'mosaic' : 'row wrap'}>
        {tasks.map((task) => {
          const { label, tone } = taskStanding(task);
          return tasks.length > NAMED ? (
            <span key={task.id} className={tone} title={`${task.title}: ${label}`} />
          ) : (
            <Badge key={task.id} tone={tone}>
              {task.id}: {label}
            </Badge>
          );
        })}
      </div>
    </div>
  );
}

interface Props {
  events: LogEvent[];
  moment: LogEvent | null;
  onChange: (moment: LogEvent | null) => void;
}

export function TimeTravel({ events, moment, onChange }: Props) {
  const project = useCurrentProject();
  const tasks = useTasks(project.id).data ?? [];
  const past = usePast(project.id, useRested(moment?.position));
  // The events of one decision share a position, and no state lies between them.
  const stops = useMemo(
    () => events.filter(({ position }, index) => position !== events[index + 1]?.position),
    [events],
  );
  const last = stops.length - 1;
  const when = moment ? `${dateTime(moment.time)}, position ${moment.position}` : 'Now';

  return (
    <Card
      title={moment ? `As it was at ${clockTime(moment.time)}` : 'As it is now'}
      about={moment ? when : 'Drag the slider to see the project as it was.'}
      actions={moment && <button onClick={() => onChange(null)}>Back to now</button>}
    >
      <input
        type="range"
        aria-label="Moment"
        aria-valuetext={when}
        max={last}
        value={moment ? stops.findIndex(({ position }) => position === moment.position) : last}
        onChange={({ target: { valueAsNumber: stop } }) =>
          onChange(stop === last ? null : (stops[stop] ?? null))
        }
      />
      <Failure error={past.error} retry={past.refetch} />
      <Snapshot {...((moment && past.data) ?? { project, tasks })} />
    </Card>
  );
}
