import { Link } from 'react-router';
import { useTasks } from '../api/reads.ts';
import type { Report } from '../api/resources.ts';
import { Card } from '../controls/card.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Badge, Meter } from '../controls/states.tsx';
import { amount, money } from '../controls/wording.ts';
import { Figure } from '../details/figure.tsx';
import { useCurrentProject } from '../project/current.ts';
import { budgetTone } from '../project/standing.ts';
import { isHeldUp, isWorking, standingOf } from '../tasks/standing.ts';
import { TaskLink } from '../tasks/task-link.tsx';

const MOST_LISTED = 10;

/** Its height never changes, since the cards that are answered come next. */
export function Summary({ report: { requirements, unpricedTokens } }: { report: Report }) {
  const project = useCurrentProject();
  const { proofCounts, tallyCounts, openQuestions, working, spentUsd, budgetUsd } = project;
  const { proven = 0, failed = 0 } = proofCounts ?? {};
  return (
    <div className="figures report-figures">
      <Figure name="Requirements proven" value={proven} of={String(requirements.length)}>
        <Meter
          value={proven}
          max={requirements.length}
          label="Proven"
          tone={failed ? 'bad' : 'good'}
        />
      </Figure>
      <Figure name="Tasks done" value={tallyCounts.done} of={String(tallyCounts.total)}>
        <small className="clip">
          {working > 0 && `${working} at work · `}
          <Link to="../review">Review the change</Link>
        </small>
      </Figure>
      <Figure name="Open questions" value={openQuestions}>
        <small className="clip">{openQuestions > 0 ? 'Answer below' : 'Nothing needs you'}</small>
      </Figure>
      <Figure name="Cost" value={money(spentUsd)} of={money(budgetUsd)}>
        {unpricedTokens > 0 ? (
          <small className="clip">And {amount(unpricedTokens)} tokens with no price</small>
        ) : (
          <Meter value={spentUsd} max={budgetUsd} label="Budget used" tone={budgetTone(project)} />
        )}
      </Figure>
    </div>
  );
}

/** What is going on, or else why nothing is. */
export function UnderWay() {
  const { id, composing, node, waitingFor, openQuestions } = useCurrentProject();
  const all = useTasks(id).data ?? [];
  const tasks = [...all.filter(isWorking), ...all.filter(isHeldUp)];
  const line =
    (composing && `The Product Owner is working to ${composing}.`) ??
    (openQuestions === 0 ? waitingFor : null) ??
    (node === 'testing' && openQuestions === 0 ? 'The requirements are being tested.' : null);
  if (tasks.length === 0 && !line) return null;
  return (
    <Card title="Under way" about={line && <Sentence text={line} />}>
      {tasks.length > 0 && (
        <ul className="stack tight">
          {tasks.slice(0, MOST_LISTED).map((task) => (
            <li key={task.id} className="row">
              <TaskLink task={task.id} className="clip plain" />
              <Badge tone={standingOf(task).tone}>{standingOf(task).label}</Badge>
              <small className="clip grow wide-only">
                <Sentence text={task.waitingFor ?? task.agent ?? ''} />
              </small>
            </li>
          ))}
        </ul>
      )}
      {tasks.length > MOST_LISTED && <Link to="../details">All {tasks.length} are in Details</Link>}
    </Card>
  );
}
