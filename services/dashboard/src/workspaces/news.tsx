import { useOpenQuestions } from '../api/reads.ts';
import type { Workspace } from '../api/resources.ts';
import { QuestionCard } from '../chat/message.tsx';
import { OutsideLink, Sentence } from '../controls/markdown.tsx';
import { Notice } from '../controls/states.tsx';
import { panesOf } from '../panes/kinds.ts';
import { useCurrentProject, useRights } from '../project/current.ts';
import { RefusedKey, useRefusedKey } from '../steps/refused-key.tsx';
import { TaskLink } from '../tasks/task-link.tsx';
import { Stakes } from './archiving.tsx';
import { SetupFailure } from './setup-failure.tsx';
import { concerns } from './standing.ts';

/** What it waits for goes unsaid while a question is `asking`, whose card says it better. */
function Progress({ workspace, asking }: { workspace: Workspace; asking: boolean }) {
  const { status, waitingFor, target, task, commit, pullRequest, branch, atStake } = workspace;
  const waiting = !asking && waitingFor && <Sentence text={waitingFor} />;
  if (status === 'archived') {
    return (
      <Notice>
        This workspace is archived. Its transcripts are kept, and its branch <code>{branch}</code>{' '}
        {workspace.branchDeleted ? 'was deleted.' : 'stays.'}
        {atStake.length > 0 && (
          <details>
            <summary>What was destroyed</summary>
            <Stakes stakes={atStake} />
          </details>
        )}
      </Notice>
    );
  }
  if (status === 'preparing') return <Notice>Preparing the workspace. {waiting}</Notice>;
  if (status === 'archiving') return <Notice>Archiving the workspace. {waiting}</Notice>;
  if (status === 'merging') {
    return (
      <Notice>
        On its way to <code>{target}</code>. {waiting}{' '}
        {pullRequest?.state === 'open' && (
          <OutsideLink href={pullRequest.url}>Pull request #{pullRequest.number}</OutsideLink>
        )}{' '}
        {task && <TaskLink task={task}>Follow it</TaskLink>}
      </Notice>
    );
  }
  // A session that waits says so in its own chat.
  if (waiting && !workspace.sessions.some((session) => session.waitingFor === waitingFor)) {
    return <Notice>{waiting}</Notice>;
  }
  return (
    commit && (
      <Notice>
        Last merged into <code>{target}</code> as <code>{commit.slice(0, 7)}</code>.
      </Notice>
    )
  );
}

/** How the workspace stands, and those of its questions that have no chat to appear in. */
export function News({ workspace }: { workspace: Workspace }) {
  const { mayManage } = useRights(useCurrentProject());
  const chats = workspace.layout.tabs.flatMap(panesOf).flatMap(({ session }) => session ?? []);
  const questions = (useOpenQuestions().data ?? []).filter(
    (question) => concerns(workspace, question) && !chats.includes(question.session ?? ''),
  );
  const refusedKey = useRefusedKey(workspace.project);
  const lacksKey = refusedKey !== undefined && workspace.waitingFor !== null;
  // With no tab open, a task's workspace shows its transcript, which says so itself.
  const showsTask = workspace.startedBy === 'task' && workspace.layout.tabs.length === 0;
  return (
    <section className="workspace-news" aria-label="Status" aria-live="polite">
      {workspace.problem && (
        <Notice tone="bad">
          <Sentence text={workspace.problem} />
        </Notice>
      )}
      <SetupFailure workspace={workspace} />
      {lacksKey && !showsTask && <RefusedKey question={refusedKey} />}
      <Progress workspace={workspace} asking={lacksKey || questions.length > 0} />
      {questions.map((question) => (
        <QuestionCard key={question.id} question={question} mayAct={mayManage} />
      ))}
    </section>
  );
}
