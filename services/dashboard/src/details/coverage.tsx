import { useGraph } from '../api/reads.ts';
import type { Provenance } from '../api/resources.ts';
import { Card } from '../controls/card.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Badge, Loaded } from '../controls/states.tsx';
import { count } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { Criteria } from '../tasks/reviews.tsx';
import { TaskLinks } from '../tasks/task-link.tsx';

type Covered = Provenance['coverage'][number];

const isDelivered = ({ planned, merged }: Covered) =>
  merged.length > 0 && planned.every((task) => merged.includes(task));

function Requirement({ covered }: { covered: Covered }) {
  const { id, text, planned, merged, evidence } = covered;
  const tasks = [...new Set([...planned, ...merged])];
  return (
    <li className="requirement">
      <code>{id}</code>
      <div className="stack tight">
        <span>
          <Sentence text={text} />
        </span>
        {tasks.length > 0 && (
          <small>
            <TaskLinks tasks={tasks} />
          </small>
        )}
        {evidence.length > 0 && (
          <details>
            <summary>
              Evidence from {count(new Set(evidence.map((e) => e.task)).size, 'review')}
            </summary>
            <Criteria criteria={evidence} />
          </details>
        )}
      </div>
      {tasks.length === 0 ? (
        <Badge tone="warn">Not planned</Badge>
      ) : (
        <Badge tone={isDelivered(covered) ? 'good' : 'quiet'}>
          {merged.length} of {tasks.length} merged
        </Badge>
      )}
    </li>
  );
}

export function Coverage() {
  const { id, prd } = useCurrentProject();
  const graph = useGraph(id);
  if (!prd) return null;
  return (
    <Card title="Requirement coverage">
      <Loaded query={graph}>
        {({ coverage }) => (
          <ul className="rows">
            {coverage.map((covered) => (
              <Requirement key={covered.id} covered={covered} />
            ))}
          </ul>
        )}
      </Loaded>
    </Card>
  );
}
