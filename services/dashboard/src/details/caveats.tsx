import { useTasks } from '../api/reads.ts';
import { Card } from '../controls/card.tsx';
import { Markdown } from '../controls/markdown.tsx';
import { useCurrentProject } from '../project/current.ts';
import { TaskLinks } from '../tasks/task-link.tsx';

export function Caveats() {
  const tasks = (useTasks(useCurrentProject().id).data ?? []).filter(
    ({ status, caveats }) => status !== 'cancelled' && caveats.length > 0,
  );
  if (tasks.length === 0) return null;
  return (
    <Card title="Caveats" about="What the agents say is unfinished, untested or doubtful.">
      <ul className="rows">
        {tasks.map(({ id, caveats }) => (
          <li key={id}>
            <TaskLinks tasks={[id]} />
            <Markdown text={caveats.map((each) => `- ${each}`).join('\n')} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
