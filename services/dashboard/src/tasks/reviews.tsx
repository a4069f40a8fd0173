import { Check, FlaskConical, MessageSquareText, X } from 'lucide-react';
import type { Task } from '../api/resources.ts';
import { Markdown, Sentence } from '../controls/markdown.tsx';
import { Output } from '../controls/output.tsx';
import { Badge, Empty } from '../controls/states.tsx';
import { inWords } from '../controls/wording.ts';
import { TaskTranscript } from './transcript.tsx';

function Criteria({ criteria }: Pick<Task['reviews'][number], 'criteria'>) {
  return (
    <ul className="criteria">
      {criteria.map(({ criterion, met, evidence }, index) => (
        <li key={index}>
          {met ? (
            <Check size={16} className="good" role="img" aria-label="Met" />
          ) : (
            <X size={16} className="bad" role="img" aria-label="Not met" />
          )}
          <div>
            <Sentence text={criterion} />
            <small>
              <Sentence text={evidence} />
            </small>
          </div>
        </li>
      ))}
    </ul>
  );
}

/** Edits to tests that the work needs to pass, each with the reviewer's reason. */
const editsOf = ({ edits = [] }: Task['reviews'][number]) =>
  edits.map(({ path, reason, justified }) => ({
    criterion: `The task calls for its edit to \`${path}\`.`,
    met: justified,
    evidence: reason,
  }));

const Findings = ({ findings }: { findings: string[] }) =>
  findings.length > 0 && <Markdown text={findings.map((each) => `- ${each}`).join('\n')} />;

export function Reviews({ task: { reviews, specialists } }: { task: Task }) {
  if (reviews.length + specialists.length === 0) {
    return (
      <Empty icon={MessageSquareText} title="No reviews yet">
        Work is reviewed once it has passed verify.
      </Empty>
    );
  }
  const rounds = reviews.map((review, index) => (
    <section key={index} className="card">
      <div className="row spread">
        <h3>Reviewer, round {index + 1}</h3>
        <Badge tone={review.approved ? 'good' : 'warn'}>
          {review.approved ? 'Approved' : 'Changes requested'}
        </Badge>
      </div>
      <Markdown text={review.summary} />
      <Criteria criteria={[...review.criteria, ...editsOf(review)]} />
      <Findings findings={review.findings} />
    </section>
  ));
  return (
    <>
      {rounds.reverse()}
      {specialists.map(({ role, login, status, summary, findings }) => (
        <section key={role} className="card">
          <div className="row spread">
            <h3>{login ? `${inWords(role)}: ${login}` : inWords(role)}</h3>
            <Badge tone={status === 'failed' ? 'bad' : 'quiet'}>{inWords(status)}</Badge>
          </div>
          <Markdown text={summary} />
          <Findings
            findings={findings.map(({ text, path, line }) =>
              path ? `\`${path}${line ? `:${line}` : ''}\` ${text}` : text,
            )}
          />
        </section>
      ))}
    </>
  );
}

export function Verification({ task }: { task: Task }) {
  const { verification, stage } = task;
  // Only a failure's output is kept with the task. Every run's is in the transcript.
  const runs = <TaskTranscript task={task} source="verify" />;
  if (stage === 'verifying') return runs;
  if (!verification) {
    return (
      <Empty icon={FlaskConical} title="Verify has not run">
        The repo’s verify command runs when work is handed in.
      </Empty>
    );
  }
  const { outcome, output } = verification;
  return (
    <>
      <div>
        <Badge tone={outcome === 'passed' ? 'good' : outcome === 'failed' ? 'bad' : 'warn'}>
          {outcome === 'empty' ? 'Nothing was checked' : inWords(outcome)}
        </Badge>
      </div>
      {output ? <Output text={output} /> : outcome !== 'empty' && runs}
    </>
  );
}
