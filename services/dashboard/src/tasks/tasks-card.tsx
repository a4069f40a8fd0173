import { ListTodo, SearchX } from 'lucide-react';
import { useDeferredValue } from 'react';
import { useTasks } from '../api/reads.ts';
import type { Task } from '../api/resources.ts';
import { useParameter, useRestedParameter } from '../controls/address.ts';
import { Card } from '../controls/card.tsx';
import { Switch } from '../controls/form.tsx';
import { Empty, Loaded } from '../controls/states.tsx';
import { matches } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { Board } from './board.tsx';
import { DependencyGraph } from './dependency-graph.tsx';

const wordsOf = ({ id, title, agent, spec }: Task) =>
  [id, title, agent, spec.milestone, spec.phase, ...spec.requirements].join(' ');

export function TasksCard() {
  const tasks = useTasks(useCurrentProject().id);
  const [asked, setView] = useParameter('view');
  const view = asked === 'graph' ? asked : 'board';
  const filter = useRestedParameter('filter');
  const query = useDeferredValue(filter.value);

  function show(all: Task[]) {
    if (all.length === 0) {
      return (
        <Empty icon={ListTodo} title="No tasks yet">
          They appear when the plan is approved.
        </Empty>
      );
    }
    if (view === 'graph') return <DependencyGraph tasks={all} />;
    const found = query ? all.filter((task) => matches(wordsOf(task), query)) : all;
    return found.length ? (
      <Board tasks={found} />
    ) : (
      <Empty icon={SearchX} title="No task matches" />
    );
  }

  const actions = Boolean(tasks.data?.length) && (
    <>
      {view === 'board' && (
        <input
          type="search"
          aria-label="Filter tasks"
          placeholder="Filter"
          value={filter.value ?? ''}
          onChange={({ target }) => filter.set(target.value || null)}
        />
      )}
      <Switch
        label="View"
        labels={{ board: 'Board', graph: 'Graph' }}
        value={view}
        onChange={(chosen) => setView(chosen, true)}
      />
    </>
  );
  return (
    <Card title="Tasks" actions={actions}>
      <Loaded query={tasks}>{show}</Loaded>
    </Card>
  );
}
