import { useQueries } from '@tanstack/react-query';
import { useEffect } from 'react';
import { Link } from 'react-router';
import { tasksOf } from '../api/reads.ts';
import type { Project, Task } from '../api/resources.ts';
import { keep, readKept, useKept } from '../controls/kept.ts';
import { Badge, Failure, Loading } from '../controls/states.tsx';
import { Time } from '../controls/time.tsx';
import { count } from '../controls/wording.ts';
import { standingOf } from '../project/standing.ts';
import { reviewAddress } from '../review/address.ts';
import { taskAddress } from '../tasks/task-link.tsx';

const MOST_LISTED = 6;
/** How far back a browser that has never been here looks. */
const FIRST_LOOK_MS = 24 * 3_600_000;

/** The time up to which all was seen before this tab was opened. It is Bloom's clock, not the browser's. */
function useLastLook(latest: string) {
  const [since, setSince] = useKept<string>('home.since', '');
  useEffect(() => {
    const seen = readKept<string>('home.seen', 'browser');
    if (!since) setSince(seen ?? new Date(Date.now() - FIRST_LOOK_MS).toISOString());
    if (latest > (seen ?? '')) keep('home.seen', latest, 'browser');
  }, [since, setSince, latest]);
  return { since, markSeen: () => setSince(latest) };
}

function FinishedIn({ project, tasks }: { project: Project; tasks: Task[] }) {
  const { id, name, prd, proofHeadline, tally } = project;
  const { label, tone } = standingOf(project);
  return (
    <li className="stack tight">
      <div className="row wrap">
        <Link to={`/p/${id}/${prd ? 'report' : 'details'}`}>
          <strong>{name}</strong>
        </Link>
        <Badge tone={tone}>{label}</Badge>
        {project.simulated.length > 0 && <Badge>Simulated</Badge>}
        <span className="muted">{proofHeadline ?? tally}</span>
      </div>
      {tasks.slice(0, MOST_LISTED).map((task) => (
        <div key={task.id} className="row">
          <Link
            to={task.work ? reviewAddress(id, { task: task.id }) : taskAddress(id, task.id)}
            className="clip plain"
          >
            {task.title}
          </Link>
          {task.revertedBy && <Badge>Reverted</Badge>}
          {task.caveats.length > 0 && (
            <Badge tone="warn">{count(task.caveats.length, 'caveat')}</Badge>
          )}
          <span className="grow" />
          <small className="whole">{task.completedAt && <Time at={task.completedAt} />}</small>
        </div>
      ))}
      {tasks.length > MOST_LISTED && (
        <small>And {count(tasks.length - MOST_LISTED, 'more task')}.</small>
      )}
    </li>
  );
}

/** The tasks that were done since the last look, by project, the newest first. */
export function Finished({ projects }: { projects: Project[] }) {
  const doneAt = ({ lastDoneAt }: Project) => lastDoneAt ?? '';
  const byTime = projects.toSorted((a, b) => doneAt(b).localeCompare(doneAt(a)));
  const { since, markSeen } = useLastLook(byTime[0] ? doneAt(byTime[0]) : '');
  const news = since ? byTime.filter((project) => doneAt(project) > since) : [];
  const lists = useQueries({ queries: news.map(({ id }) => tasksOf(id)) });
  if (news.length === 0) return null;
  const finishedOf = (tasks: Task[] = []) =>
    tasks
      .filter(({ status, completedAt }) => status === 'done' && (completedAt ?? '') > since)
      .sort((a, b) => (b.completedAt ?? '').localeCompare(a.completedAt ?? ''));
  return (
    <section className="stack" aria-label="Finished since you last looked">
      <div className="row spread section-heading">
        <h2>Finished since you last looked</h2>
        <button className="link" onClick={markSeen}>
          Mark as seen
        </button>
      </div>
      <div className="card">
        <ul className="rows">
          {news.map((project, index) => (
            <FinishedIn key={project.id} project={project} tasks={finishedOf(lists[index]?.data)} />
          ))}
        </ul>
        {lists.some(({ isLoading }) => isLoading) && <Loading />}
        <Failure error={lists.find(({ data, error }) => !data && error)?.error ?? null} />
      </div>
    </section>
  );
}
