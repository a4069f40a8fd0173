import { useTasks } from '../api/reads.ts';
import type { Report } from '../api/resources.ts';
import { Card } from '../controls/card.tsx';
import { Markdown } from '../controls/markdown.tsx';
import { useCurrentProject } from '../project/current.ts';
import { TaskLinks } from '../tasks/task-link.tsx';

export function CaveatsCard({ caveats }: Pick<Report, 'caveats'>) {
  if (caveats.length === 0) return null;
  const listOf = (whose: string) =>
    caveats.flatMap(({ task, text }) => (task === whose ? `- ${text}` : [])).join('\n');
  return (
    <Card title="Caveats" about="What the agents say is unfinished, untested or doubtful.">
      <ul className="rows">
        {[...new Set(caveats.map(({ task }) => task))].map((task) => (
          <li key={task}>
            {task === 'tester' ? 'The tester' : <TaskLinks tasks={[task]} />}
            <Markdown text={listOf(task)} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** Unlike the report's, these include the caveats of work that has not merged. */
export function Caveats() {
  const tasks = useTasks(useCurrentProject().id).data ?? [];
  const caveats = tasks
    .filter(({ status }) => status !== 'cancelled')
    .flatMap(({ id, caveats }) => caveats.map((text) => ({ task: id, text })));
  return <CaveatsCard caveats={caveats} />;
}
