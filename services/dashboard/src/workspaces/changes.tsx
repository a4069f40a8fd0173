import { FileDiff, GitMerge } from 'lucide-react';
import { useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { Workspace } from '../api/resources.ts';
import { pathOf, useWorkspaceDiff } from '../api/workspaces.ts';
import { Dialog } from '../controls/dialog.tsx';
import { Empty, Failure, Loaded, Notice } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { Patch } from '../tasks/diff.tsx';

interface Props {
  workspace: Workspace;
  onClose: () => void;
}

function Merge({ workspace, reviewed, onClose }: Props & { reviewed: string }) {
  const [byAgent, setByAgent] = useState(false);
  const merge = useWrite(
    () =>
      result(
        api.POST('/api/projects/{id}/workspaces/{workspace}/merge', {
          ...at(pathOf(workspace)),
          body: { byAgent, reviewed },
        }),
      ),
    onClose,
  );
  if (workspace.tries) return <Notice>This copy is only for trying the work.</Notice>;
  if (workspace.status === 'merging') return <Notice>This work is being merged.</Notice>;
  return (
    <div className="stack tight">
      <Failure error={merge.error} />
      <div className="row wrap spread">
        <label className="row">
          <input type="checkbox" checked={byAgent} onChange={() => setByAgent(!byAgent)} />
          Have the agent finish it off first
        </label>
        <button
          className="primary"
          aria-busy={merge.isPending}
          onClick={() => merge.isPending || merge.mutate()}
        >
          <GitMerge size={15} /> <span className="clip">Merge into {workspace.target}</span>
        </button>
      </div>
      <small>
        It is verified and reviewed, and then takes its turn in the merge queue. If what would land
        differs from this diff, you are asked again.
      </small>
    </div>
  );
}

/** Merging is offered only beside what would be merged. */
export function Changes({ workspace, onClose }: Props) {
  const { mayManage } = useRights(useCurrentProject());
  return (
    <Dialog title={`Changes in ${workspace.name}`} shape="drawer" onClose={onClose}>
      <Loaded query={useWorkspaceDiff(workspace)}>
        {({ id, patch, cut }) =>
          patch === '' ? (
            <Empty icon={FileDiff} title="Nothing to merge">
              Whatever {workspace.target} lacks shows here, committed or not.
            </Empty>
          ) : (
            <>
              {cut && <Notice>This is the start of a long diff. All of it would be merged.</Notice>}
              <Patch patch={patch} />
              {mayManage && <Merge workspace={workspace} reviewed={id} onClose={onClose} />}
            </>
          )
        }
      </Loaded>
    </Dialog>
  );
}
