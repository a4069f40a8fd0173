import { Compass } from 'lucide-react';
import { useMemo } from 'react';
import { Link, useNavigate } from 'react-router';
import { useDiff, useOpenQuestions, useProjectDiff, useTask, useTasks } from '../api/reads.ts';
import type { Task } from '../api/resources.ts';
import { useParameter } from '../controls/address.ts';
import { Sentence } from '../controls/markdown.tsx';
import { Badge, Empty, Loaded, Notice } from '../controls/states.tsx';
import { partsOf, useLanded } from '../decisions/commit.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { AnswerForm } from '../questions/answer-form.tsx';
import { kindOf, QuestionText } from '../questions/question-text.tsx';
import { isOver, standingOf } from '../tasks/standing.ts';
import { TaskLink } from '../tasks/task-link.tsx';
import { reviewAddress } from './address.ts';
import { type CheckLine, Checks, checksOf } from './checks.tsx';
import type { Part } from './files.ts';
import { agentOf, productOwner } from './receivers.tsx';
import { Review } from './review.tsx';

const NO_PARTS: Part[] = [];

/** The questions that are answered by reading a task's work. */
const OF_THE_WORK = ['sign_off', 'stuck', 'blocked'];

function TaskReview({ task }: { task: Task }) {
  const project = useCurrentProject();
  const { mayAct, mayManage } = useRights(project);
  const diff = useDiff(task);
  const { base, head, patch } = diff.data ?? {};
  const parts = useMemo(() => (base && patch ? [{ base, patch }] : NO_PARTS), [base, patch]);
  const question = useOpenQuestions().data?.find(
    (open) =>
      open.project === task.project && open.task === task.id && OF_THE_WORK.includes(open.purpose),
  );
  const asked: CheckLine[] = question
    ? [
        {
          name: 'The question',
          outcome: kindOf(question),
          tone: 'warn',
          details: <QuestionText question={question} />,
        },
      ]
    : [];
  const maySend = mayManage || (mayAct && question?.purpose === 'sign_off');
  const orOwner = mayAct ? productOwner(project, `the task "${task.title}"`) : undefined;
  // An approval is offered only under the very work that it would approve.
  const footer = question && mayAct && head === task.work?.head && (
    <AnswerForm key={question.id} question={question} besideDiff />
  );
  return (
    <Loaded query={diff}>
      {({ cut }) => (
        <Review
          {...{ parts, cut, task }}
          name={`task.${task.id}`}
          repo={task.spec.repo ?? ''}
          empty="The work shows here after each of the agent’s turns."
          checks={<Checks lines={[...asked, ...checksOf(task)]} />}
          receiver={(maySend ? agentOf(task) : undefined) ?? (isOver(task) ? orOwner : undefined)}
          footer={
            footer ||
            (task.waitingFor && (
              <small className="two-lines">
                <Sentence text={task.waitingFor} />
              </small>
            ))
          }
        />
      )}
    </Loaded>
  );
}

function ProjectReview({ commit, repo: wanted }: { commit?: string; repo: string | null }) {
  const project = useCurrentProject();
  const { mayAct, mayManage } = useRights(project);
  const diff = useProjectDiff(project, commit);
  const change = diff.data?.repos.find(({ repo }) => repo === wanted) ?? diff.data?.repos[0];
  const delivery = useTasks(project.id).data?.find(
    (task) =>
      !commit &&
      task.duty === 'deliver' &&
      task.spec.repo === change?.repo &&
      task.work &&
      !isOver(task),
  );
  const subject = commit ? `commit ${commit.slice(0, 10)}` : 'the whole change';
  const { proofHeadline, proofCounts } = project;
  const proof: CheckLine[] =
    proofHeadline && !commit
      ? [
          {
            name: 'Requirements',
            outcome: proofCounts?.failed
              ? `${proofCounts.failed} failed`
              : `${proofCounts?.proven} proven`,
            tone: proofCounts?.failed ? 'bad' : proofCounts?.unproven ? 'warn' : 'good',
            details: (
              <p>
                {proofHeadline}. <Link to="../report">The report</Link> has the evidence.
              </p>
            ),
          },
        ]
      : [];
  return (
    <Loaded query={diff}>
      {() => (
        <>
          {change && change.lost.length > 0 && (
            <Notice>This leaves out what the repo no longer has: {change.lost.join(', ')}.</Notice>
          )}
          <Review
            key={change?.repo}
            name={`${change?.repo}.${commit ?? 'whole'}`}
            repo={change?.repo ?? ''}
            parts={change?.patches ?? NO_PARTS}
            cut={change?.cut ?? false}
            empty="Each task’s work shows here once it has merged. Until then, choose the task above."
            checks={
              <Checks lines={[...proof, ...(delivery ? checksOf(delivery).slice(0, 2) : [])]} />
            }
            receiver={
              (mayManage && delivery ? agentOf(delivery) : undefined) ??
              (mayAct ? productOwner(project, subject) : undefined)
            }
          />
        </>
      )}
    </Loaded>
  );
}

function OfCommit({ commit, repo }: { commit: string; repo: string | null }) {
  const { done, reverted } = useCurrentProject().tallyCounts;
  const message = useLanded(done + reverted + 1).data?.get(commit)?.message;
  const { subject, body } = partsOf(message ?? '');
  if (!/^[0-9a-f]{40,64}$/.test(commit))
    return (
      <Empty icon={Compass} title="There is no such commit">
        History links to those that have landed.
      </Empty>
    );
  return (
    <>
      {subject && (
        <div className="commit-message" title={body}>
          <strong>{subject}</strong>
          <p className="two-lines">{body}</p>
        </div>
      )}
      <ProjectReview commit={commit} repo={repo} />
    </>
  );
}

function OfTask({ id }: { id: string }) {
  const task = useTask(useCurrentProject().id, id);
  return <Loaded query={task}>{(found) => <TaskReview task={found} />}</Loaded>;
}

/** A project's whole change, one task's work, or one commit. */
export function ReviewTab() {
  const { id, repos } = useCurrentProject();
  const [[of], [commit], [repo]] = [
    useParameter('of'),
    useParameter('commit'),
    useParameter('repo'),
  ];
  const tasks = (useTasks(id).data ?? []).filter((task) => task.work ?? task.id === of);
  const navigate = useNavigate();
  const task = tasks.find((each) => each.id === of);
  const standing = task && standingOf(task);
  const wholes = repos.length > 1 ? repos.map(({ name }) => name) : [undefined];
  const whole = reviewAddress(id, repos.length > 1 ? { repo: repo ?? wholes[0] } : {});
  const ofCommit = commit && reviewAddress(id, { commit, repo: repo ?? '' });
  return (
    <div className="review-page">
      <div className="row review-subject">
        <select
          aria-label="What to review"
          value={of ? reviewAddress(id, { task: of }) : (ofCommit ?? whole)}
          onChange={({ target }) => void navigate(target.value)}
        >
          {wholes.map((name = '') => (
            <option key={name} value={reviewAddress(id, name ? { repo: name } : {})}>
              The whole change{name && ` to ${name}`}
            </option>
          ))}
          {ofCommit && <option value={ofCommit}>Commit {commit.slice(0, 10)}</option>}
          {tasks.map((each) => (
            <option key={each.id} value={reviewAddress(id, { task: each.id })}>
              {each.title}
            </option>
          ))}
        </select>
        {standing && <Badge tone={standing.tone}>{standing.label}</Badge>}
        {task && <TaskLink task={task.id}>Task</TaskLink>}
      </div>
      {of ? (
        <OfTask key={of} id={of} />
      ) : commit ? (
        <OfCommit key={commit} commit={commit} repo={repo} />
      ) : (
        <ProjectReview repo={repo} />
      )}
    </div>
  );
}
