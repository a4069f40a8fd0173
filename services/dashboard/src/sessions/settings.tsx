import { useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { Session, SessionSettings, Workspace } from '../api/resources.ts';
import { pathOf } from '../api/workspaces.ts';
import { Options } from '../controls/form.tsx';
import { NameDialog } from '../controls/name-dialog.tsx';
import { Failure } from '../controls/states.tsx';

export const MODES: Record<SessionSettings['mode'], string> = {
  ask: 'Ask every time',
  edits: 'Ask before commands',
  sandbox: 'Free in the sandbox',
  plan: 'Plan only',
};

export const EFFORTS: Record<NonNullable<SessionSettings['effort']> | '', string> = {
  '': 'Default effort',
  low: 'Low effort',
  medium: 'Medium effort',
  high: 'High effort',
  max: 'Max effort',
};

/** Claude Code's own names for the newest of each family. */
const CLAUDE_MODELS = { opus: 'Opus', sonnet: 'Sonnet', haiku: 'Haiku' };
/** No model's id starts so. */
const OTHER = '…';

export function Settings({ workspace, session }: { workspace: Workspace; session: Session }) {
  const [naming, setNaming] = useState(false);
  const configure = (body: Partial<SessionSettings>) =>
    result(
      api.PATCH('/api/projects/{id}/workspaces/{workspace}/sessions/{session}', {
        ...at({ ...pathOf(workspace), session: session.id }),
        body,
      }),
    );
  const change = useWrite(configure);
  const { model, effort, mode } = { ...session, ...(change.isPending && change.variables) };
  const used = [model, ...workspace.sessions.map((each) => each.model)].flatMap((id) => id ?? []);
  const models = {
    '': 'Default model',
    ...Object.fromEntries(used.map((id) => [id, id])),
    ...(session.agent === 'claude-code' && CLAUDE_MODELS),
    [OTHER]: 'Another model…',
  };

  return (
    <div className="row wrap session-settings">
      <select
        aria-label="Model"
        value={model ?? ''}
        onChange={({ target: { value } }) =>
          value === OTHER ? setNaming(true) : change.mutate({ model: value || null })
        }
      >
        <Options labels={models} />
      </select>
      <select
        aria-label="Effort"
        value={effort ?? ''}
        onChange={({ target: { value } }) =>
          change.mutate({ effort: (value || null) as SessionSettings['effort'] })
        }
      >
        <Options labels={EFFORTS} />
      </select>
      <select
        aria-label="Permissions"
        title={session.rules.length > 0 ? `Also allowed: ${session.rules.join(', ')}` : undefined}
        value={mode}
        onChange={({ target }) => change.mutate({ mode: target.value as SessionSettings['mode'] })}
      >
        <Options labels={MODES} />
      </select>
      <Failure error={change.error} />
      {naming && (
        <NameDialog
          title="Another model"
          label="Its id, as the agent knows it"
          name={model ?? ''}
          save={(id) => configure({ model: id })}
          onClose={() => setNaming(false)}
        />
      )}
    </div>
  );
}
