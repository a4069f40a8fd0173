import { use } from 'react';
import { useNavigate } from 'react-router';
import { api, at, result } from '../api/client.ts';
import { Card } from '../controls/card.tsx';
import { ConfirmButton } from '../controls/dialog.tsx';
import { useCurrentProject } from '../project/current.ts';
import { ShellActions } from '../shell/top-bar.tsx';

export function Closing() {
  const { id, name, status } = useCurrentProject();
  const navigate = useNavigate();
  const { holdLive } = use(ShellActions);
  async function remove() {
    holdLive(true);
    try {
      await result(api.DELETE('/api/projects/{id}', at({ id })));
      await navigate('/', { flushSync: true });
    } finally {
      holdLive(false);
    }
  }
  return (
    <Card title="Archive or delete">
      <ul className="rows">
        <li className="row">
          <span className="grow muted">
            {status === 'archived'
              ? 'This project is archived. Resume, at the top, brings it back.'
              : 'Archiving stops the work and puts the project away, until you resume it.'}
          </span>
          {status !== 'archived' && (
            <ConfirmButton
              label="Archive"
              title={`Archive ${name}?`}
              act={() =>
                result(api.POST('/api/projects/{id}/archive', { ...at({ id }), body: {} }))
              }
            >
              Running agents stop. Nothing is lost.
            </ConfirmButton>
          )}
        </li>
        <li className="row">
          <span className="grow muted">Deleting removes all that Bloom recorded, for good.</span>
          <ConfirmButton label="Delete" title={`Delete ${name}?`} typed={name} act={remove}>
            Its conversation, history, transcripts and credentials go, and cannot be brought back.
            The repo and its branches stay.
          </ConfirmButton>
        </li>
      </ul>
    </Card>
  );
}
