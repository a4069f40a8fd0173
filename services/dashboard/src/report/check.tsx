import { Download } from 'lucide-react';
import { useCheckText } from '../api/reads.ts';
import { type Check, hashOf } from '../api/resources.ts';
import { Disclosure } from '../controls/fold.tsx';
import { Picture } from '../controls/picture.tsx';
import { Loaded } from '../controls/states.tsx';
import { useCurrentProject } from '../project/current.ts';

type Run = NonNullable<Check['now']>;
type KeptFile = Run['files'][number];

const MOMENTS = { before: 'Before the project', now: 'Now' };
const OUTCOMES = { passed: 'passed', failed: 'failed', flaky: 'both passed and failed' };

/** The kinds that Bloom serves as pictures. An SVG can hold a script, so it is a download. */
const isPicture = ({ name }: KeptFile) => /\.(png|jpe?g|gif|webp)$/i.test(name);

const Output = ({ text, label }: { text: string; label: string }) => (
  <pre className="output" role="group" aria-label={label} tabIndex={0}>
    {text.trimEnd() || '(nothing)'}
  </pre>
);

function Kept({ file, when }: { file: KeptFile; when: string }) {
  const url = `/api/projects/${useCurrentProject().id}/check-files/${hashOf(file.content)}`;
  if (!isPicture(file)) {
    return (
      <a className="row" href={url} download={file.name}>
        <Download size={14} /> <span className="clip">{file.name}</span>
      </a>
    );
  }
  return (
    <figure>
      <Picture src={url} alt={`${when}: ${file.name}`} />
      <figcaption>
        <small className="clip">{file.name}</small>
      </figcaption>
    </figure>
  );
}

function CheckRun({ check, moment }: { check: Check; moment: keyof typeof MOMENTS }) {
  const [run, when] = [check[moment], MOMENTS[moment]];
  if (!run) return <small>{when}: not run</small>;
  // A failure before the project is what a good check shows, so only today's calls for reading.
  const isTrouble = run.outcome === 'flaky' || (moment === 'now' && run.outcome === 'failed');
  return (
    <div className="stack tight">
      <Disclosure summary={`${when}: ${OUTCOMES[run.outcome]}`} startsOpen={isTrouble}>
        <Output text={run.output} label={`${when}: the output of ${check.name}`} />
      </Disclosure>
      {run.files.map((file) => (
        <Kept key={file.name} file={file} when={when} />
      ))}
    </div>
  );
}

function Source({ check }: { check: Check }) {
  const text = useCheckText(useCurrentProject().id, hashOf(check.content));
  return (
    <Loaded query={text}>
      {(found) => <Output text={found} label={`The text of ${check.name}`} />}
    </Loaded>
  );
}

/** One check, and what Bloom saw on each of the two commits. */
export function CheckEvidence({ check }: { check: Check }) {
  return (
    <li className="check">
      <p>
        <code>{check.name}</code> {check.explanation}
      </p>
      {check.now && (
        <div className="runs">
          <CheckRun check={check} moment="before" />
          <CheckRun check={check} moment="now" />
        </div>
      )}
      <Disclosure summary={`Read the check, by ${check.by}`}>
        <Source check={check} />
      </Disclosure>
    </li>
  );
}
