import { Link } from 'react-router';
import type { Task } from '../api/resources.ts';
import { Facts } from '../controls/card.tsx';
import { Markdown, OutsideLink } from '../controls/markdown.tsx';
import { Time } from '../controls/time.tsx';
import { duration, money } from '../controls/wording.ts';
import { TaskLinks } from './task-link.tsx';

export function Overview({ task }: { task: Task }) {
  const { spec, issue, pullRequest: pull, startedAt, completedAt, lastActivityAt } = task;
  const facts = {
    Agent: task.agent,
    Attempts: task.attempts,
    Cost: money(task.spentUsd),
    Took: startedAt && completedAt && duration(Date.parse(completedAt) - Date.parse(startedAt)),
    'Last activity': !completedAt && lastActivityAt && <Time at={lastActivityAt} />,
    Requirements: spec.requirements.length > 0 && (
      <span className="row wrap">
        {spec.requirements.map((id) => (
          <Link key={id} to={`/p/${task.project}/decisions?node=requirement:${id}`}>
            {id}
          </Link>
        ))}
      </span>
    ),
    'Depends on': task.dependsOn.length > 0 && <TaskLinks tasks={task.dependsOn} />,
    Branch: task.branch && <code>{task.branch}</code>,
    Commit: task.commit && <code title={task.commit}>{task.commit.slice(0, 10)}</code>,
    Issue: issue && <OutsideLink href={issue.url}>#{issue.number}</OutsideLink>,
    'Pull request': pull && (
      <OutsideLink href={pull.url}>
        #{pull.number}, {pull.state}
      </OutsideLink>
    ),
  };
  return (
    <>
      <Facts facts={facts} />
      {task.caveats.length > 0 && (
        <section>
          <h3>The agent’s caveats</h3>
          <Markdown text={task.caveats.map((each) => `- ${each}`).join('\n')} />
        </section>
      )}
      {spec.acceptanceCriteria.length > 0 && (
        <section>
          <h3>Acceptance criteria</h3>
          <Markdown text={spec.acceptanceCriteria.map((each) => `- ${each}`).join('\n')} />
        </section>
      )}
      {task.summary && (
        <section>
          <h3>What the agent said</h3>
          <Markdown text={task.summary} />
        </section>
      )}
      {task.notes.map((note, index) => (
        <section key={index}>
          <h3>
            Note from {note.author}{' '}
            <small>
              <Time at={note.time} />
            </small>
          </h3>
          <Markdown text={note.text} />
        </section>
      ))}
      {spec.instructions && (
        <section>
          <h3>Instructions</h3>
          <Markdown text={spec.instructions} />
        </section>
      )}
    </>
  );
}
