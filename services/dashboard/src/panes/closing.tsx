import { useState } from 'react';
import { api, at, result } from '../api/client.ts';
import type { Pane, Workspace } from '../api/resources.ts';
import { pathOf } from '../api/workspaces.ts';
import { Dialog } from '../controls/dialog.tsx';
import { isUsable } from '../workspaces/standing.ts';

const PROGRAM = '/api/projects/{id}/workspaces/{workspace}/terminals/{pane}/program';

/** Closes a pane, but first asks if that would end a program. */
export function useClosing(workspace: Workspace, close: (pane: string) => void) {
  /** With no `program`, its host did not say. */
  const [asking, ask] = useState<{ pane: Pane; program?: string }>();

  function closeOrAsk(pane: Pane) {
    if (pane.kind !== 'terminal' || !isUsable(workspace)) return close(pane.id);
    result(api.GET(PROGRAM, at({ ...pathOf(workspace), pane: pane.id }))).then(
      ({ program }) => (program === null ? close(pane.id) : ask({ pane, program })),
      () => ask({ pane }),
    );
  }

  const question = asking && (
    <Dialog title={`Close ${asking.pane.title}?`} onClose={() => ask(undefined)}>
      <p>
        {asking.program ? (
          <>
            It is running <code>{asking.program}</code>.
          </>
        ) : (
          'Bloom cannot tell whether a program is running in it.'
        )}{' '}
        Closing it ends all that was started there.
      </p>
      <div className="row end">
        <button data-first onClick={() => ask(undefined)}>
          Keep it open
        </button>
        <button
          className="danger"
          onClick={() => {
            ask(undefined);
            close(asking.pane.id);
          }}
        >
          End it and close
        </button>
      </div>
    </Dialog>
  );
  return { closeOrAsk, question };
}
