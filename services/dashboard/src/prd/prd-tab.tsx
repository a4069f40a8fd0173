import { FileText } from 'lucide-react';
import { Link } from 'react-router';
import { usePrds } from '../api/reads.ts';
import type { Prd } from '../api/resources.ts';
import { useParameter } from '../controls/address.ts';
import { Card, Page } from '../controls/card.tsx';
import { Switch } from '../controls/form.tsx';
import { Badge, Empty, Loaded, Notice } from '../controls/states.tsx';
import { count, dateTime } from '../controls/wording.ts';
import { usePeople } from '../history/people.ts';
import { useCurrentProject } from '../project/current.ts';
import { summarize } from './changes.ts';
import { Document } from './document.tsx';
import './prd.css';

/** `revisions` has the latest first. */
function Revisions({ revisions, shown }: { revisions: Prd[]; shown: Prd }) {
  const [view] = useParameter('view');
  return (
    <Card title="Revisions">
      <ol className="prd-revisions">
        {revisions.map((prd, index) => {
          const [revision, previous] = [String(prd.revision), revisions[index + 1]];
          return (
            <li key={revision}>
              <Link
                to={`?${new URLSearchParams({ revision, ...(view && { view }) })}`}
                aria-current={prd === shown ? 'page' : undefined}
              >
                <span className="row spread">
                  <strong>Revision {revision}</strong>
                  {index === 0 && <Badge tone="good">In force</Badge>}
                </span>
                {previous
                  ? summarize(previous, prd)
                  : count(prd.requirements.length, 'requirement')}
                <small>{dateTime(prd.approvedAt)}</small>
              </Link>
            </li>
          );
        })}
      </ol>
    </Card>
  );
}

function Reader({ revisions, latest }: { revisions: Prd[]; latest: Prd }) {
  const [chosen] = useParameter('revision');
  const [view, setView] = useParameter('view');
  const nameOf = usePeople();
  const found = revisions.find(({ revision }) => String(revision) === chosen);
  const shown = found ?? latest;
  const previous = revisions[revisions.indexOf(shown) + 1];
  const before = view === 'changes' ? previous : undefined;
  const by = shown.automatic ? 'without asking' : `by ${nameOf(shown.approvedBy, 'a member')}`;

  const actions = previous && (
    <Switch
      label="PRD view"
      labels={{ text: 'Text', changes: 'Changes' }}
      value={before ? 'changes' : 'text'}
      onChange={(next) => setView(next === 'text' ? null : next)}
    />
  );
  return (
    <div className="with-aside">
      <Card
        title={`Revision ${shown.revision}`}
        about={`Approved ${by}, ${dateTime(shown.approvedAt)}`}
        actions={actions}
      >
        {chosen !== null && !found && (
          <Notice tone="warn">The PRD has no such revision. This is the one in force.</Notice>
        )}
        {shown !== latest && (
          <Notice tone="warn">
            This revision has been replaced. <Link to="?">Read the one in force</Link>
          </Notice>
        )}
        {before && (
          <Notice>
            Since revision {before.revision}: {summarize(before, shown)}
          </Notice>
        )}
        <Document before={before ?? shown} prd={shown} />
      </Card>
      <div className="aside">
        <Revisions revisions={revisions} shown={shown} />
        <small>
          To change the PRD, tell the Product Owner in <Link to="../chat">Chat</Link>.
        </small>
      </div>
    </div>
  );
}

export function PrdTab() {
  return (
    <Page>
      <Loaded query={usePrds(useCurrentProject().id)}>
        {(all) => {
          const revisions = all.toSorted((a, b) => b.revision - a.revision);
          return revisions[0] ? (
            <Reader revisions={revisions} latest={revisions[0]} />
          ) : (
            <Empty icon={FileText} title="No PRD has been approved">
              Drafts are shown in Chat, and each one that you approve is kept here.
            </Empty>
          );
        }}
      </Loaded>
    </Page>
  );
}
