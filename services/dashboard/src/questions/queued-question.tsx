import { Link } from 'react-router';
import type { Project, Question } from '../api/resources.ts';
import { Markdown } from '../controls/markdown.tsx';
import { Badge } from '../controls/states.tsx';
import { Time } from '../controls/time.tsx';
import { useRights } from '../project/current.ts';
import { taskAddress } from '../tasks/task-link.tsx';
import { workspaceAddress } from '../workspaces/standing.ts';
import { AnswerForm, Asker, kindOf } from './answer-form.tsx';
import { wordsOf } from './permission-form.tsx';

/** An open question, away from its conversation. */
export function QueuedQuestion({ question, project }: { question: Question; project?: Project }) {
  const { mayAct } = useRights(project);
  return (
    <article className="card question open">
      <div className="row wrap">
        <Badge tone="warn">{kindOf(question)}</Badge>
        <Link to={`/p/${question.project}/chat`}>{project?.name ?? question.project}</Link>
        {question.task && (
          <Link to={taskAddress(question.project, question.task)}>{question.task}</Link>
        )}
        {question.workspace && (
          <Link to={workspaceAddress(question.project, question.workspace)}>Its workspace</Link>
        )}
        <Asker question={question} />
        <span className="grow" />
        <small>
          <Time at={question.askedAt} />
        </small>
      </div>
      <Markdown text={wordsOf(question)} />
      {question.document && (
        <details className="document">
          <summary>Read it first</summary>
          <Markdown text={question.document} />
        </details>
      )}
      {mayAct && <AnswerForm question={question} />}
    </article>
  );
}
