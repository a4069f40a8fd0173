import { X } from 'lucide-react';
import { Link } from 'react-router';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { Workspace } from '../api/resources.ts';
import { pathOf } from '../api/workspaces.ts';
import { Disclosure } from '../controls/fold.tsx';
import { useKept } from '../controls/kept.ts';
import { Failure, Notice } from '../controls/states.tsx';
import { useCurrentProject, useRights } from '../project/current.ts';
import { OutputEnd } from '../steps/call.tsx';
import { isUsable } from './standing.ts';

/** It can be put away, since an agent or a person may have set the workspace up by hand. */
export function SetupFailure({ workspace }: { workspace: Workspace }) {
  const { id, project, setupFailure } = workspace;
  const { mayManage } = useRights(useCurrentProject());
  const [dismissed, dismiss] = useKept<string | null>(`setup dismissed.${id}`, null, 'browser');
  const rerun = useWrite(() =>
    result(
      api.POST('/api/projects/{id}/workspaces/{workspace}/setup', {
        ...at(pathOf(workspace)),
        body: {},
      }),
    ),
  );
  if (setupFailure === null || setupFailure === dismissed || !isUsable(workspace)) return null;
  return (
    <Notice tone="bad">
      <div className="row wrap setback">
        <strong className="grow">Setup failed, so the code may not run here.</strong>
        {mayManage && (
          <>
            <Link to={`/p/${project}/settings`}>Change the command</Link>
            <button aria-busy={rerun.isPending} onClick={() => rerun.mutate()}>
              Run it again
            </button>
          </>
        )}
        <button className="icon" aria-label="Dismiss" onClick={() => dismiss(setupFailure)}>
          <X size={15} />
        </button>
      </div>
      <Disclosure summary="What it printed">
        <OutputEnd text={setupFailure.trimEnd()} failed />
      </Disclosure>
      <Failure error={rerun.error} />
    </Notice>
  );
}
