import { FileText } from 'lucide-react';
import { useMemo, useState } from 'react';
import { usePrds } from '../api/reads.ts';
import type { Prd } from '../api/resources.ts';
import { Card } from '../controls/card.tsx';
import { Switch } from '../controls/form.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Empty, Loaded } from '../controls/states.tsx';
import { dateTime } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { markChanges, type Piece } from './prd-changes.ts';

const Pieces = ({ pieces }: { pieces: Piece[] }) =>
  pieces.map(({ text, change }, index) => {
    const Mark = change === 'added' ? 'ins' : change === 'removed' ? 'del' : 'span';
    return (
      <Mark key={index}>
        <Sentence text={text} />
      </Mark>
    );
  });

function Document({ before, prd }: { before: Prd; prd: Prd }) {
  const { title, summary, lists } = useMemo(() => markChanges(before, prd), [before, prd]);
  return (
    <div className="prose">
      <h3>
        <Pieces pieces={title} />
      </h3>
      <p>
        <Pieces pieces={summary} />
      </p>
      {Object.entries(lists).map(
        ([heading, lines]) =>
          lines.length > 0 && (
            <div key={heading}>
              <h4>{heading}</h4>
              <ul>
                {lines.map(({ id, pieces }, index) => (
                  <li key={index}>
                    {id && <strong>{id} </strong>}
                    <Pieces pieces={pieces} />
                  </li>
                ))}
              </ul>
            </div>
          ),
      )}
    </div>
  );
}

export function PrdCard() {
  const query = usePrds(useCurrentProject().id);
  const [chosen, choose] = useState<number | null>(null);
  const [view, setView] = useState<'text' | 'changes'>('text');
  const revisions = (query.data ?? []).toSorted((a, b) => b.revision - a.revision);
  const index = Math.max(
    0,
    revisions.findIndex(({ revision }) => revision === chosen),
  );
  const [shown, previous] = revisions.slice(index);

  const actions = revisions.length > 1 && (
    <>
      {previous && (
        <Switch
          label="PRD view"
          labels={{ text: 'Text', changes: 'Changes' }}
          value={view}
          onChange={setView}
        />
      )}
      <select
        aria-label="Revision"
        value={shown?.revision}
        onChange={({ target }) => choose(Number(target.value))}
      >
        {revisions.map(({ revision }) => (
          <option key={revision} value={revision}>
            Revision {revision}
          </option>
        ))}
      </select>
    </>
  );
  const about = shown && `Revision ${shown.revision}, approved ${dateTime(shown.approvedAt)}`;
  return (
    <Card title="PRD" about={about} actions={actions}>
      <Loaded query={query}>
        {() =>
          shown ? (
            <Document before={view === 'changes' && previous ? previous : shown} prd={shown} />
          ) : (
            <Empty icon={FileText} title="No PRD has been approved">
              Drafts are shown in Chat, and each one that you approve is kept here.
            </Empty>
          )
        }
      </Loaded>
    </Card>
  );
}
