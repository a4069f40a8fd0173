import { ListChecks } from 'lucide-react';
import { Link } from 'react-router';
import { useOpenQuestions, useReport } from '../api/reads.ts';
import type { Report } from '../api/resources.ts';
import { Card, Page } from '../controls/card.tsx';
import { Disclosure } from '../controls/fold.tsx';
import { Markdown, Sentence } from '../controls/markdown.tsx';
import { Empty, Loaded, Notice } from '../controls/states.tsx';
import { amount, count, money } from '../controls/wording.ts';
import { CaveatsCard } from '../details/caveats.tsx';
import { useCurrentProject } from '../project/current.ts';
import { QueuedQuestion } from '../questions/queued-question.tsx';
import { Transcript } from '../tasks/transcript.tsx';
import './report.css';
import { EarlierRequirements, Requirements } from './requirements.tsx';

const NEEDS_YOU = 'needs-you';

/** Why the report is not final. The questions themselves come after the evidence. */
function Progress() {
  const { openQuestions, waitingFor } = useCurrentProject();
  if (openQuestions > 0) {
    return (
      <Notice tone="warn">
        This project needs you.{' '}
        <button className="link" onClick={() => document.getElementById(NEEDS_YOU)?.focus()}>
          Go to {count(openQuestions, 'question')}
        </button>
      </Notice>
    );
  }
  if (!waitingFor) return null;
  return (
    <Notice>
      <Sentence text={waitingFor} />
    </Notice>
  );
}

function Cost({ report: { spentUsd, unpricedTokens } }: { report: Report }) {
  const { budgetUsd } = useCurrentProject();
  return (
    <Card title="Cost">
      <p>
        {money(spentUsd)} of a budget of {money(budgetUsd)}
        {unpricedTokens > 0 &&
          `, and ${amount(unpricedTokens)} tokens whose price is unknown`}.{' '}
        <Link to="../details">Details</Link> says where it went.
      </p>
    </Card>
  );
}

function NeedsYou() {
  const project = useCurrentProject();
  const open = useOpenQuestions().data?.filter((question) => question.project === project.id);
  if (!open?.length) return null;
  return (
    <section id={NEEDS_YOU} className="stack" aria-label="Needs you" tabIndex={-1}>
      <h2>Needs you</h2>
      {open.map((question) => (
        <QueuedQuestion key={question.id} question={question} project={project} />
      ))}
    </section>
  );
}

function Tester() {
  const { id, node } = useCurrentProject();
  return (
    <Card title="The tester" about="It uses the product and writes the checks. Bloom runs them.">
      <Disclosure summary="Its transcript" startsOpen={node === 'testing'}>
        <div className="stack tight tester-transcript">
          <Transcript url={`/api/projects/${id}/tester/transcript`} />
        </div>
      </Disclosure>
    </Card>
  );
}

function ProjectReport({ report }: { report: Report }) {
  return (
    <>
      <Progress />
      <Requirements report={report} />
      <EarlierRequirements {...report.earlier} />
      <CaveatsCard caveats={report.caveats} />
      {report.howToTry && (
        <Card title="How to try it" about="In the tester’s words.">
          <Markdown text={report.howToTry} />
        </Card>
      )}
      <Cost report={report} />
      <NeedsYou />
      <Tester />
    </>
  );
}

export function ReportTab() {
  return (
    <Page>
      <Loaded query={useReport(useCurrentProject().id)}>
        {(report) =>
          report.requirements.length > 0 ? (
            <ProjectReport report={report} />
          ) : (
            <Empty icon={ListChecks} title="There is no requirement to prove">
              Requirements come from an approved PRD, and this project has none.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
