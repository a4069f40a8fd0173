import { RotateCcw } from 'lucide-react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import { useQuestions, useTask } from '../api/reads.ts';
import type { Task } from '../api/resources.ts';
import { useParameter } from '../controls/address.ts';
import { ConfirmButton, Dialog } from '../controls/dialog.tsx';
import { Switch } from '../controls/form.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Badge, Failure, Loaded, Notice } from '../controls/states.tsx';
import { Studies } from '../design/studies.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { AnswerForm } from '../questions/answer-form.tsx';
import { QuestionText } from '../questions/question-text.tsx';
import { reviewAddress } from '../review/address.ts';
import { ReviewLink } from '../review/review-link.tsx';
import { StepIn } from '../workspaces/step-in.tsx';
import { TryIt } from '../workspaces/try-it.tsx';
import { Dependents } from './dependents.tsx';
import { Overview } from './overview.tsx';
import { Reviews, Verification } from './reviews.tsx';
import { isOver, standingOf } from './standing.ts';
import { TaskTranscript } from './transcript.tsx';

const VIEWS = { Overview, Transcript: TaskTranscript, Verify: Verification, Reviews };
const DESIGN_VIEWS = { Studies, Overview, Transcript: TaskTranscript, Reviews };

function Actions({ task }: { task: Task }) {
  const act = (action: 'reset' | 'cancel') =>
    result(
      api.POST(`/api/projects/{id}/tasks/{task}/${action}`, {
        ...at({ id: task.project, task: task.id }),
        body: {},
      }),
    );
  const retry = useWrite(() => act('reset'));
  const hasBegun = task.status === 'in_progress' || (task.status === 'assigned' && task.startedAt);
  return (
    <>
      {hasBegun && (
        <ConfirmButton label="Start again" title="Start this task again?" act={() => act('reset')}>
          Whatever is running for it stops, and any question or approval is withdrawn. Its branch is
          kept, and its agent goes on from there.{' '}
          <Dependents project={task.project} task={task.id} />
        </ConfirmButton>
      )}
      {(task.status === 'blocked' || task.status === 'cancelled') && (
        <button aria-busy={retry.isPending} onClick={() => retry.mutate()}>
          <RotateCcw size={14} /> Retry
        </button>
      )}
      {!isOver(task) && (
        <ConfirmButton label="Cancel task" title="Cancel this task?" act={() => act('cancel')}>
          Its agent stops. Its branch is kept, and Retry brings it back.{' '}
          <Dependents project={task.project} task={task.id} />
        </ConfirmButton>
      )}
      <Failure error={retry.error} />
    </>
  );
}

function TaskBody({ task }: { task: Task }) {
  const { mayAct, mayManage } = useRights(useCurrentProject());
  const [wanted, setView] = useParameter('part');
  const views: Record<string, typeof Overview | typeof Studies> = task.design
    ? DESIGN_VIEWS
    : VIEWS;
  const labels = Object.fromEntries(Object.keys(views).map((name) => [name, name]));
  const view =
    wanted && Object.hasOwn(views, wanted) ? wanted : task.design ? 'Studies' : 'Overview';
  const Shown = views[view] ?? Overview;
  const { label, tone } = standingOf(task);
  const questions = (useQuestions(task.project).data ?? []).filter(
    (question) => question.task === task.id && question.status === 'open',
  );
  // A sign-off has these buttons among its answers.
  const isSignOff = mayAct && questions.some(({ purpose }) => purpose === 'sign_off');
  const mayTry = task.pullRequest?.state === 'open' && !isSignOff;
  return (
    <>
      <div className="row wrap">
        <Badge tone={tone}>{label}</Badge>
        {task.simulated && <Badge>Simulated</Badge>}
        <span className="grow" />
        {mayManage && mayTry && <TryIt project={task.project} task={task.id} />}
        {task.work && !isSignOff && (
          <ReviewLink to={reviewAddress(task.project, { task: task.id })} />
        )}
        <StepIn task={task} />
        {mayManage && <Actions task={task} />}
      </div>
      {task.waitingFor && questions.length === 0 && (
        <Notice tone={task.needsAttention ? 'warn' : 'quiet'}>
          <Sentence text={task.waitingFor} />
        </Notice>
      )}
      {questions.map((question) => (
        <div key={question.id} className="card question open">
          <QuestionText question={question} />
          {mayAct && <AnswerForm question={question} />}
        </div>
      ))}
      <Switch label="Part" labels={labels} value={view} onChange={(part) => setView(part, true)} />
      <Shown task={task} />
    </>
  );
}

export function TaskDrawer({ id, onClose }: { id: string; onClose: () => void }) {
  const task = useTask(useCurrentProject().id, id);
  return (
    <Dialog title={task.data?.title ?? id} shape="drawer" onClose={onClose}>
      <Loaded query={task}>{(found) => <TaskBody task={found} />}</Loaded>
    </Dialog>
  );
}
