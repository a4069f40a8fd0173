import { useState } from 'react';
import type { Task } from '../api/resources.ts';
import { useParameter } from '../controls/address.ts';
import { Switch } from '../controls/form.tsx';
import { count } from '../controls/wording.ts';
import { Diagram, type DiagramEdge, type DiagramNode } from '../diagrams/diagram.tsx';
import { criticalPath } from './critical-path.ts';
import { isOver, standingOf } from './standing.ts';

/** A graph of more tasks than this is a tangle, so it opens on its critical path. */
const LEGIBLE = 40;

export function DependencyGraph({ tasks }: { tasks: Task[] }) {
  const [, openTask] = useParameter('task');
  const path = criticalPath(tasks);
  const after = new Map(path.map((id, index) => [id, path[index + 1]]));
  const [whole, setWhole] = useState(false);
  const large = tasks.length > LEGIBLE;
  const near = new Set(
    tasks.flatMap(({ id, dependsOn }) => (after.has(id) ? [id, ...dependsOn] : [])),
  );
  const shown = large && !whole && near.size > 0 ? tasks.filter(({ id }) => near.has(id)) : tasks;

  const nodes = shown.map((task): DiagramNode => {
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
  const ids = new Set(shown.map(({ id }) => id));
  const edges = shown.flatMap(({ id: to, dependsOn }) =>
    dependsOn
      .filter((from) => ids.has(from))
      .map((from): DiagramEdge => ({
        from,
        to,
        emphasis: after.get(from) === to ? 'strong' : 'plain',
      })),
  );

  return (
    <>
      {large && (
        <Switch
          label="Tasks in the graph"
          labels={{ path: 'Along the critical path', all: `All ${tasks.length}` }}
          value={whole ? 'all' : 'path'}
          onChange={(chosen) => setWhole(chosen === 'all')}
        />
      )}
      <Diagram
        key={String(whole)}
        label="Dependencies"
        direction="LR"
        nodes={nodes}
        edges={edges}
        start={path[0]}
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
