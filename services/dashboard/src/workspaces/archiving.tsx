import { ArchiveRestore } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { Workspace } from '../api/resources.ts';
import { pathOf } from '../api/workspaces.ts';
import { Dialog } from '../controls/dialog.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Failure, Notice } from '../controls/states.tsx';
import { isRestorable } from './standing.ts';

export const Stakes = ({ stakes }: { stakes: Workspace['atStake'] }) => (
  <dl className="stakes">
    {stakes.map(({ text, items }) => (
      <div key={text}>
        <dt>{text}</dt>
        {items.map((item, index) => (
          <dd key={index}>{item}</dd>
        ))}
      </div>
    ))}
  </dl>
);

/** A confirmation is offered only for the very request whose stakes are on the screen. */
export function ArchiveDialog(props: { workspace: Workspace; onClose: () => void }) {
  const { workspace, onClose } = props;
  const { name, branch, status, problem, archived } = workspace;
  const [deleteBranch, setDeleteBranch] = useState(false);
  const archive = useWrite((how: { confirm?: boolean; listed?: Workspace['atStake'] }) =>
    result(
      api.POST('/api/projects/{id}/workspaces/{workspace}/archive', {
        ...at(pathOf(workspace)),
        body: { deleteBranch, ...how },
      }),
    ),
  );
  const busy = archive.isPending || status === 'archiving';
  const answered = archive.isSuccess && !busy && !archived;
  const stakes = answered ? workspace.atStake : [];
  const underWay = stakes.some(({ kind }) => kind === 'turn');
  useEffect(() => {
    if (archived) onClose();
  }, [archived, onClose]);

  return (
    <Dialog title={`Archive ${name}?`} onClose={onClose}>
      <p>
        Its folder is deleted, and its transcripts are kept. Bloom first looks for work that exists
        nowhere else.
      </p>
      <label className="row">
        <input
          type="checkbox"
          checked={deleteBranch}
          disabled={busy}
          onChange={() => {
            setDeleteBranch(!deleteBranch);
            archive.reset();
          }}
        />
        <span className="grow">
          Delete the branch <code>{branch}</code> too
          {!workspace.tries && (
            <small className="block">Without it, the workspace cannot be restored.</small>
          )}
        </span>
      </label>
      {stakes.length > 0 && (
        <div role="alert">
          <Notice tone="warn">
            <strong>
              Nothing was deleted.{' '}
              {archive.variables?.confirm && 'This is not what you said yes to. '}
              {underWay ? 'Work is still going on here.' : 'Archiving would destroy this for good.'}
            </strong>
            <Stakes stakes={stakes} />
          </Notice>
        </div>
      )}
      {answered && problem && (
        <Notice tone="bad">
          <Sentence text={problem} />
        </Notice>
      )}
      <Failure error={archive.error} />
      <div className="row end">
        <button onClick={onClose}>{busy ? 'Hide this' : 'Keep it'}</button>
        {stakes.length > 0 ? (
          // Its own key, so that the focus of the harmless button does not pass to it.
          <button
            key="confirm"
            className="danger"
            onClick={() => archive.mutate({ confirm: true, listed: stakes })}
          >
            {underWay ? 'Stop it and go on' : 'Destroy it and archive'}
          </button>
        ) : (
          <button className="primary" aria-busy={busy} onClick={() => busy || archive.mutate({})}>
            Archive
          </button>
        )}
      </div>
    </Dialog>
  );
}

export function RestoreButton({ workspace }: { workspace: Workspace }) {
  const restore = useWrite(() =>
    result(
      api.POST('/api/projects/{id}/workspaces/{workspace}/restore', {
        ...at(pathOf(workspace)),
        body: {},
      }),
    ),
  );
  if (!isRestorable(workspace)) return null;
  return (
    <>
      <button aria-busy={restore.isPending} onClick={() => restore.mutate()}>
        <ArchiveRestore size={14} /> Restore
      </button>
      {restore.error && (
        <Dialog title="It was not restored" onClose={restore.reset}>
          <Failure error={restore.error} />
        </Dialog>
      )}
    </>
  );
}
