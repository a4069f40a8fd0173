import { Link } from 'react-router';
import { useGraph } from '../api/reads.ts';
import type { Provenance } from '../api/resources.ts';
import { Card } from '../controls/card.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Loaded } from '../controls/states.tsx';
import { count } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { ProofBadge } from '../report/status.tsx';
import { TaskLink } from '../tasks/task-link.tsx';

function Requirement({ covered }: { covered: Provenance['coverage'][number] }) {
  const { id, text, status, note, checks, planned, merged } = covered;
  return (
    <li className="requirement">
      <code>{id}</code>
      <div className="stack tight">
        <span>
          <Sentence text={text} />
        </span>
        {checks.map(({ id, name, explanation }) => (
          <small key={id}>
            <code>{name}</code> {explanation}
          </small>
        ))}
        {note && (
          <small>
            <Sentence text={note} />
          </small>
        )}
        <small className="row wrap">
          {planned.length === 0
            ? 'No task is planned for it.'
            : `${merged.length} of ${count(planned.length, 'task')} merged:`}
          {planned.map((task) => (
            <TaskLink key={task} task={task} />
          ))}
        </small>
      </div>
      <ProofBadge status={status} />
    </li>
  );
}

export function Coverage() {
  const { id, proofHeadline } = useCurrentProject();
  const graph = useGraph(id);
  if (!proofHeadline) return null;
  return (
    <Card
      title="Requirement coverage"
      about={proofHeadline}
      actions={<Link to="../report">See the evidence</Link>}
    >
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
