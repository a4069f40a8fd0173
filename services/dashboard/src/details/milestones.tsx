import { Flag } from 'lucide-react';
import { useTasks } from '../api/reads.ts';
import type { Task } from '../api/resources.ts';
import { Card } from '../controls/card.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Badge, Empty, Loaded, Meter } from '../controls/states.tsx';
import { useCurrentProject } from '../project/current.ts';

const doneOf = (tasks: Task[]) =>
  tasks.filter(({ status, revertedBy }) => status === 'done' && !revertedBy).length;

function Stage(props: { title: string; goal?: string; finished?: boolean; tasks: Task[] }) {
  const { title, goal, tasks } = props;
  const reverted = tasks.filter(({ revertedBy }) => revertedBy).length;
  const finished = props.finished && reverted === 0;
  const phases = new Set(tasks.flatMap(({ spec }) => spec.phase ?? []));
  return (
    <li className="stack tight">
      <div className="row spread">
        <strong>{title}</strong>
        <Badge tone={finished ? 'good' : 'quiet'}>
          {finished ? 'Finished' : `${doneOf(tasks)} of ${tasks.length}`}
          {reverted > 0 && `, ${reverted} reverted`}
        </Badge>
      </div>
      {goal && (
        <span className="muted">
          <Sentence text={goal} />
        </span>
      )}
      <Meter value={doneOf(tasks)} max={tasks.length} label={title} />
      {[...phases].map((phase) => {
        const within = tasks.filter(({ spec }) => spec.phase === phase);
        return (
          <small key={phase} className="row spread">
            <span>Phase: {phase}</span>
            <span>
              {doneOf(within)} of {within.length}
            </span>
          </small>
        );
      })}
    </li>
  );
}

export function Milestones() {
  const { id, milestones } = useCurrentProject();
  const query = useTasks(id);
  if (!query.data)
    return (
      <Card title="Milestones">
        <Loaded query={query}>{() => null}</Loaded>
      </Card>
    );
  const tasks = query.data.filter(
    ({ status, spec }) => status !== 'cancelled' && !(status === 'done' && spec.kind === 'revert'),
  );
  const loose = tasks.filter(({ spec }) => !milestones.some(({ id }) => id === spec.milestone));
  return (
    <Card title="Milestones">
      {milestones.length + tasks.length === 0 ? (
        <Empty icon={Flag} title="No plan yet" />
      ) : (
        <ul className="rows">
          {milestones.map(({ id, ...milestone }) => (
            <Stage
              key={id}
              {...milestone}
              tasks={tasks.filter(({ spec }) => spec.milestone === id)}
            />
          ))}
          {loose.length > 0 && (
            <Stage title={milestones.length > 0 ? 'Other tasks' : 'All tasks'} tasks={loose} />
          )}
        </ul>
      )}
    </Card>
  );
}
