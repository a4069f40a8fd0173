import { Link } from 'react-router';
import { useHeartbeat } from '../api/reads.ts';
import { Sentence } from '../controls/markdown.tsx';
import { Meter, Notice } from '../controls/states.tsx';
import { Time } from '../controls/time.tsx';
import { money } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { budgetTone, progressOf } from '../project/standing.ts';
import { Figure } from './figure.tsx';

/** What is happening, what it costs and what needs the owner. */
export function Glance() {
  const project = useCurrentProject();
  const { spentUsd, budgetUsd, openQuestions, waitingFor } = project;
  const { done, total, reverted } = progressOf(project);
  const checks = useHeartbeat(project.id).data;
  return (
    <>
      <div className="figures">
        <Figure
          name="Tasks done"
          value={total > 0 ? done : 'none yet'}
          of={total > 0 ? String(total) : undefined}
        >
          <Meter value={done} max={total} label="Tasks done" />
          {reverted > 0 && <small>{reverted} reverted</small>}
        </Figure>
        <Figure name="Spent" value={money(spentUsd)} of={money(budgetUsd)}>
          <Meter value={spentUsd} max={budgetUsd} label="Budget used" tone={budgetTone(project)} />
        </Figure>
        <Figure name="Open questions" value={openQuestions}>
          <small>
            {openQuestions > 0 ? <Link to="../chat">Answer in Chat</Link> : 'Nothing to answer'}
          </small>
        </Figure>
        <Figure
          name="Last check"
          value={checks?.lastCheck ? <Time at={checks.lastCheck} /> : checks ? 'none yet' : '…'}
        >
          <small>
            Next:{' '}
            {checks?.nextCheck ? (
              <Time at={checks.nextCheck} upcoming />
            ) : checks ? (
              'none planned'
            ) : (
              '…'
            )}
          </small>
        </Figure>
      </div>
      {waitingFor && openQuestions === 0 && (
        <Notice tone="quiet">
          <Sentence text={waitingFor} />
        </Notice>
      )}
    </>
  );
}
