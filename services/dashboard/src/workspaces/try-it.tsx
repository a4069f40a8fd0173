import { Play } from 'lucide-react';
import { useNavigate } from 'react-router';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import { useProject, useTask } from '../api/reads.ts';
import { Failure } from '../controls/states.tsx';
import { useRights } from '../project/current.ts';
import { workspaceAddress } from './standing.ts';

/** Opens a workspace at a task's work or, with no task, at the feature. */
export function TryIt({ project: id, task }: { project: string; task?: string }) {
  const navigate = useNavigate();
  const start = useWrite(
    () => result(api.POST('/api/projects/{id}/try', { ...at({ id }), body: { task } })),
    ({ workspace }) => navigate(workspaceAddress(id, workspace)),
  );
  return (
    <>
      <button aria-busy={start.isPending} onClick={() => start.isPending || start.mutate()}>
        <Play size={14} /> Try it
      </button>
      <Failure error={start.error} />
    </>
  );
}

/** For a task that waits for a person. Only the owner starts workspaces, and only code can be run. */
export function TryOffer({ project, task }: { project: string; task: string }) {
  const { mayManage } = useRights(useProject(project).data);
  const hasCode = Boolean(useTask(project, task).data?.targets.length);
  return mayManage && hasCode && <TryIt project={project} task={task} />;
}
