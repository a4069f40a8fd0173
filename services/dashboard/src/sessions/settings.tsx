import { useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { Session, SessionSettings, Workspace } from '../api/resources.ts';
import { pathOf, useWorkspaces } from '../api/workspaces.ts';
import { Options } from '../controls/form.tsx';
import { NameDialog } from '../controls/name-dialog.tsx';
import { Failure } from '../controls/states.tsx';
import { Rules } from './rules.tsx';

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
const CLAUDE_MODELS = { opus: 'Claude Opus', sonnet: 'Claude Sonnet', haiku: 'Claude Haiku' };
/** No model's id starts so. */
export const OTHER_MODEL = '…';
export const CLAUDE_CODE = 'claude-code';

/** An agent tells its models only once it runs, so these are the known ones and those that it has had. */
export function useModels(agent: string, current: string | null): Record<string, string> {
  const sessions = useWorkspaces().data?.flatMap((workspace) => workspace.sessions) ?? [];
  const used = sessions.filter((session) => session.agent === agent).map(({ model }) => model);
  const known = agent === CLAUDE_CODE ? CLAUDE_MODELS : {};
  const others = [current, ...used].flatMap((id) =>
    !id || id in known || id === OTHER_MODEL ? [] : id,
  );
  return {
    '': 'Default model',
    ...known,
    ...Object.fromEntries(others.sort().map((id) => [id, id])),
    [OTHER_MODEL]: 'Another model…',
  };
}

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
  const models = useModels(session.agent, model);

  return (
    <div className="row wrap session-settings">
      <select
        aria-label="Model"
        value={model ?? ''}
        onChange={({ target: { value } }) =>
          value === OTHER_MODEL ? setNaming(true) : change.mutate({ model: value || null })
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
        value={mode}
        onChange={({ target }) => change.mutate({ mode: target.value as SessionSettings['mode'] })}
      >
        <Options labels={MODES} />
      </select>
      <Rules workspace={workspace} session={session} />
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
