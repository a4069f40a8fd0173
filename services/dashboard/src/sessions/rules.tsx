import { ShieldCheck } from 'lucide-react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import type { Session, Workspace } from '../api/resources.ts';
import { pathOf } from '../api/workspaces.ts';
import { useParameter } from '../controls/address.ts';
import { Dialog } from '../controls/dialog.tsx';
import { Empty, Failure } from '../controls/states.tsx';
import { count } from '../controls/wording.ts';

/** What the owner has always allowed in a session. */
export function Rules({ workspace, session }: { workspace: Workspace; session: Session }) {
  const [shown, show] = useParameter('rules');
  const rules = [...new Set(session.rules)];
  const remove = useWrite((rule: string) =>
    result(
      api.POST('/api/projects/{id}/workspaces/{workspace}/sessions/{session}/rules/remove', {
        ...at({ ...pathOf(workspace), session: session.id }),
        body: { rule },
      }),
    ),
  );
  return (
    <>
      {rules.length > 0 && (
        <button onClick={() => show(session.id)}>
          <ShieldCheck size={13} /> {count(rules.length, 'rule')}
        </button>
      )}
      {shown === session.id && (
        <Dialog title={`Always allowed in ${session.name}`} onClose={() => show(null)}>
          <p className="muted">
            Remove a rule, and the agent asks again from its next turn.
            {session.status !== 'idle' && ' The turn under way keeps it, unless you stop that.'}
          </p>
          {rules.length === 0 && <Empty icon={ShieldCheck} title="No rule is left" />}
          <ul className="rows" hidden={rules.length === 0}>
            {rules.map((rule) => (
              <li key={rule} className="row">
                <span className="grow">
                  <code>{rule}</code>
                </span>
                <button
                  aria-label={`Remove ${rule}`}
                  aria-busy={remove.isPending && remove.variables === rule}
                  onClick={() => remove.mutate(rule)}
                >
                  Remove
                </button>
              </li>
            ))}
          </ul>
          <Failure error={remove.error} />
        </Dialog>
      )}
    </>
  );
}
