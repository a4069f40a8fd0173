import { Play } from 'lucide-react';
import { useWrite } from '../api/cache.ts';
import type { Proof, Report } from '../api/resources.ts';
import { runChecks } from '../api/writes.ts';
import { Card } from '../controls/card.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Failure, Notice } from '../controls/states.tsx';
import { count } from '../controls/wording.ts';
import { useCurrentProject, useRights } from '../project/current.ts';
import { CheckEvidence } from './check.tsx';
import { ProofBadge } from './status.tsx';

function Requirement({ proof, name = proof.id }: { proof: Proof; name?: string }) {
  const { text, observe, status, note, checks } = proof;
  return (
    <li className="proof" aria-label={name}>
      <ProofBadge status={status} />
      <div className="stack tight">
        <h3>
          <code>{name}</code> <Sentence text={text} />
        </h3>
        {observe && (
          <p className="muted">
            To see it: <Sentence text={observe} />
          </p>
        )}
        {note && (
          <p>
            <Sentence text={note} />
          </p>
        )}
        {checks.length > 0 && (
          <ul className="stack tight">
            {checks.map((check) => (
              <CheckEvidence key={check.id} check={check} />
            ))}
          </ul>
        )}
      </div>
    </li>
  );
}

export function Requirements({ report }: { report: Report }) {
  const { project: id, headline, requirements, checking } = report;
  const { mayManage } = useRights(useCurrentProject());
  const run = useWrite(() => runChecks(id));
  const isRunning = run.isPending || checking.running;
  const hasChecks = requirements.some(({ checks }) => checks.length > 0);
  const lastRun = checking.commit
    ? `Bloom last ran the checks on commit ${checking.commit.slice(0, 8)}.`
    : 'No check has run yet.';
  return (
    <Card
      title={headline}
      about={<span role="status">{isRunning ? 'Bloom is running the checks.' : lastRun}</span>}
      actions={
        mayManage &&
        hasChecks && (
          <button aria-busy={isRunning} onClick={() => isRunning || run.mutate()}>
            <Play size={14} /> Run the checks
          </button>
        )
      }
    >
      <Failure error={run.error} />
      {checking.problem && !isRunning && (
        <Notice tone="warn">
          The last run of the checks did not happen. <Sentence text={checking.problem} />
        </Notice>
      )}
      <ul className="rows">
        {requirements.map((proof) => (
          <Requirement key={proof.id} proof={proof} />
        ))}
      </ul>
    </Card>
  );
}

export function EarlierRequirements({ count: all, failed }: Report['earlier']) {
  if (all === 0) return null;
  return (
    <Card
      title="Earlier projects"
      about={`The checks of ${all - failed.length} of their ${count(all, 'requirement')} still pass.`}
    >
      {failed.length > 0 && (
        <ul className="rows">
          {failed.map((proof) => (
            <Requirement
              key={`${proof.project} ${proof.id}`}
              proof={proof}
              name={`${proof.id} of ${proof.projectName}`}
            />
          ))}
        </ul>
      )}
    </Card>
  );
}
