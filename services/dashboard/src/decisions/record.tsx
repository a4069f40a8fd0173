import { Link } from 'react-router';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import { useDecisions } from '../api/reads.ts';
import type { Decision } from '../api/resources.ts';
import { ConfirmButton } from '../controls/dialog.tsx';
import { Markdown } from '../controls/markdown.tsx';
import { Badge, Failure, type Tone } from '../controls/states.tsx';
import { inWords } from '../controls/wording.ts';
import { useCurrentProject, useRights } from '../project/current.ts';
import { PROOF_TONES } from '../report/status.tsx';
import { TASK_TONES } from '../tasks/standing.ts';

const TONES: Record<string, Tone> = {
  ...TASK_TONES,
  ...PROOF_TONES,
  accepted: 'good',
  proposed: 'warn',
  merged: 'good',
};
const SECTIONS = ['context', 'decision', 'alternatives', 'consequences'] as const;

export const toneOf = (status: string | null) => TONES[status ?? ''] ?? 'quiet';

export const standingOf = (status: string) =>
  status === 'accepted' ? 'In force' : inWords(status);

/** The record that replaced this one, and those that this one replaced. */
function Succession({ decision }: { decision: Decision }) {
  const all = useDecisions(useCurrentProject().id).data ?? [];
  return all.map(({ key, title, supersededBy }) => {
    const isSuccessor = key === decision.supersededBy;
    return (
      (isSuccessor || supersededBy === decision.key) && (
        <p key={key}>
          {isSuccessor ? 'Superseded by' : 'Supersedes'}{' '}
          <Link to={`?${new URLSearchParams({ node: `decision:${key}` })}`}>{title}</Link>
        </p>
      )
    );
  });
}

function Moves({ decision: { key, status } }: { decision: Decision }) {
  const { id } = useCurrentProject();
  const move = (to: Decision['status']) =>
    result(
      api.POST('/api/projects/{id}/decisions/{decision}/status', {
        ...at({ id, decision: key }),
        body: { to },
      }),
    );
  const accept = useWrite(() => move('accepted'));
  return (
    <div className="row wrap">
      {status === 'proposed' && <button onClick={() => accept.mutate()}>Accept</button>}
      {status === 'accepted' && (
        <ConfirmButton label="Deprecate" title="Deprecate it?" act={() => move('deprecated')}>
          It stops binding new work, for good. Its file stays in the repo.
        </ConfirmButton>
      )}
      <Failure error={accept.error} />
    </div>
  );
}

export function DecisionRecord({ decision, folded }: { decision: Decision; folded?: boolean }) {
  const { mayManage } = useRights(useCurrentProject());
  const { id, title, status, date, path, format } = decision;
  return (
    <details
      open={!folded}
      className={['superseded', 'deprecated'].includes(status) ? 'record lapsed' : 'record'}
    >
      <summary>
        <strong>{[id, title].filter(Boolean).join(' · ')}</strong>{' '}
        <Badge tone={toneOf(status)}>{standingOf(status)}</Badge>
      </summary>
      <div className="stack">
        <small>{[date, path ?? 'On its way to the repo'].filter(Boolean).join(' · ')}</small>
        <Succession decision={decision} />
        {SECTIONS.filter((section) => decision[section]).map((section) => (
          <div key={section}>
            <h3>{inWords(section)}</h3>
            <Markdown text={decision[section]} />
          </div>
        ))}
        {mayManage && path && format === 'bloom' && <Moves decision={decision} />}
      </div>
    </details>
  );
}
