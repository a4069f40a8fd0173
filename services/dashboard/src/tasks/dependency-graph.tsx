import type { Task } from '../api/resources.ts';
import { useParameter } from '../controls/address.ts';
import { count } from '../controls/wording.ts';
import { Diagram, type DiagramEdge, type DiagramNode } from '../diagrams/diagram.tsx';
import { criticalPath } from './critical-path.ts';
import { isOver, standingOf } from './standing.ts';

export function DependencyGraph({ tasks }: { tasks: Task[] }) {
  const [, openTask] = useParameter('task');
  const path = criticalPath(tasks);
  const after = new Map(path.map((id, index) => [id, path[index + 1]]));

  const nodes = tasks.map((task): DiagramNode => {
    const { label, tone } = standingOf(task);
    const critical = after.has(task.id);
    const caption = critical ? `${label} · critical` : label;
    return {
      id: task.id,
      title: task.title,
      caption,
      tone,
      emphasis: critical ? 'strong' : 'plain',
    };
  });
  const edges = tasks.flatMap(({ id: to, dependsOn }) =>
    dependsOn.map((from): DiagramEdge => ({
      from,
      to,
      emphasis: after.get(from) === to ? 'strong' : 'plain',
    })),
  );

  return (
    <>
      <Diagram
        label="Dependencies"
        direction="LR"
        nodes={nodes}
        edges={edges}
        onSelect={openTask}
      />
      <small className="row">
        <span className="key-line" />
        {tasks.every(isOver)
          ? `The critical path was ${count(path.length, 'task')} long.`
          : `Critical path: ${count(path.length, 'task')} left that must run one after another.`}
      </small>
    </>
  );
}
