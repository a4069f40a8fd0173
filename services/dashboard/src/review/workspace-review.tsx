import { GitMerge } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import { useTasks } from '../api/reads.ts';
import type { Task, Workspace } from '../api/resources.ts';
import { changeLayout, pathOf, useWorkspaceDiff } from '../api/workspaces.ts';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Field } from '../controls/form.tsx';
import { Failure, Loaded, Notice } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { isOver } from '../tasks/standing.ts';
import { Checks, checksOf } from './checks.tsx';
import { agentOf } from './receivers.tsx';
import { Review } from './review.tsx';
import type { Receiver } from './send-review.tsx';
import { useUnsentWarning } from './use-comments.ts';

interface Props {
  workspace: Workspace;
  /** Names the change that the files held when they were last counted. */
  counted: { id: string | undefined; at: number };
  onClose: () => void;
}

function Merge({ workspace, reviewed, onClose }: Omit<Props, 'counted'> & { reviewed: string }) {
  const [byAgent, setByAgent] = useState(false);
  const unsent = useUnsentWarning(`${workspace.project}.workspace.${workspace.id}`);
  const label = `Merge into ${workspace.target}`;
  const send = () =>
    result(
      api.POST('/api/projects/{id}/workspaces/{workspace}/merge', {
        ...at(pathOf(workspace)),
        body: { byAgent, reviewed },
      }),
    );
  const merge = useWrite(send, onClose);
  if (workspace.tries) return <small>This copy is only for trying the work.</small>;
  if (workspace.status === 'merging') return <small>This work is being merged.</small>;
  return (
    <div className="stack tight">
      <Failure error={merge.error} />
      <div className="row wrap spread">
        <label className="row">
          <input type="checkbox" checked={byAgent} onChange={() => setByAgent(!byAgent)} />
          Have the agent finish it off first
        </label>
        {unsent ? (
          <ConfirmButton label={label} title={`${label}?`} act={send} onDone={onClose}>
            {unsent}
          </ConfirmButton>
        ) : (
          <button
            className="primary"
            aria-busy={merge.isPending}
            onClick={({ detail }) => merge.isPending || detail > 1 || merge.mutate()}
          >
            <GitMerge size={15} /> <span className="clip">{label}</span>
          </button>
        )}
      </div>
      <small>
        It is verified and reviewed first. If what would land differs from this, you are asked.
      </small>
    </div>
  );
}

/** A session of the workspace's, or else the agent of the task that is at work there. */
function useReceiver(workspace: Workspace, task: Task | undefined): Receiver | undefined {
  const { sessions } = workspace;
  const [chosen, choose] = useState<string>();
  const session = sessions.find(({ id }) => id === chosen) ?? sessions.at(-1);
  if (!session && task?.work && !isOver(task)) return agentOf(task);
  return {
    effect:
      sessions.length > 1 ? (
        <Field label="Send it to">
          <select value={session?.id} onChange={({ target }) => choose(target.value)}>
            {sessions.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </Field>
      ) : (
        `It becomes the next prompt of ${session?.name ?? 'a new session'}.`
      ),
    async send(text) {
      const { id } = session ?? (await changeLayout(workspace, { action: 'open', kind: 'chat' }));
      return result(
        api.POST('/api/projects/{id}/workspaces/{workspace}/sessions/{session}/prompts', {
          ...at({ ...pathOf(workspace), session: id }),
          body: { text },
        }),
      );
    },
  };
}

/** Merging is offered only beside what would be merged, so the diff never changes unasked. */
export default function WorkspaceReview({ workspace, counted, onClose }: Props) {
  const { mayManage } = useRights(useCurrentProject());
  const task = useTasks(workspace.project).data?.find(({ id }) => id === workspace.task);
  const diff = useWorkspaceDiff(workspace);
  const { id, base, patch } = diff.data ?? {};
  const parts = useMemo(() => (base && patch ? [{ base, patch }] : []), [base, patch]);
  const receiver = useReceiver(workspace, task);
  const latest = counted.at > diff.dataUpdatedAt ? counted.id : undefined;
  const isBehind = latest !== undefined && id !== undefined && latest !== id;
  const { refetch } = diff;
  // With nothing on show, nothing can change under the reader.
  useEffect(() => void (isBehind && patch === '' && refetch()), [isBehind, latest, patch, refetch]);
  const current = task?.work && !isOver(task) ? task : undefined;

  return (
    <div className="review-page">
      <Loaded query={diff}>
        {({ id: reviewed, cut }) => (
          <Review
            {...{ parts, cut }}
            name={`workspace.${workspace.id}`}
            repo={workspace.repo}
            task={current}
            empty={`Whatever ${workspace.target} lacks shows here, committed or not.`}
            checks={current && <Checks lines={checksOf(current)} />}
            receiver={mayManage ? receiver : undefined}
            footer={
              patch &&
              (isBehind || mayManage) && (
                <div className="stack tight">
                  {isBehind && (
                    <Notice tone="warn">
                      The files have changed since.{' '}
                      <button className="link" onClick={() => void refetch()}>
                        Show the latest
                      </button>
                    </Notice>
                  )}
                  <Failure error={diff.error} />
                  {mayManage && <Merge {...{ workspace, reviewed, onClose }} />}
                </div>
              )
            }
          />
        )}
      </Loaded>
    </div>
  );
}
