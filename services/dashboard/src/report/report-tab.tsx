import { ListChecks } from 'lucide-react';
import { useOpenQuestions, useReport } from '../api/reads.ts';
import type { Report } from '../api/resources.ts';
import { Card, Page } from '../controls/card.tsx';
import { Disclosure } from '../controls/fold.tsx';
import { Markdown } from '../controls/markdown.tsx';
import { Empty, Loaded } from '../controls/states.tsx';
import { CaveatsCard } from '../details/caveats.tsx';
import { useCurrentProject } from '../project/current.ts';
import { QuestionList } from '../questions/question-list.tsx';
import { Transcript } from '../tasks/transcript.tsx';
import './report.css';
import { EarlierRequirements, Requirements } from './requirements.tsx';
import { Summary, UnderWay } from './summary.tsx';

function NeedsYou() {
  const { id } = useCurrentProject();
  const open = useOpenQuestions().data?.filter(({ project }) => project === id) ?? [];
  return (
    <section className="stack needs-you" aria-label="Needs you">
      <QuestionList open={open} heading={<h2>Needs you</h2>} />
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
      <Summary report={report} />
      <NeedsYou />
      <UnderWay />
      <Requirements report={report} />
      <EarlierRequirements {...report.earlier} />
      <CaveatsCard caveats={report.caveats} />
      {report.howToTry && (
        <Card title="How to try it" about="In the tester’s words.">
          <Markdown text={report.howToTry} />
        </Card>
      )}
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
