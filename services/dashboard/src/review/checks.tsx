import { CircleAlert, CircleCheck, CircleDashed, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Task } from '../api/resources.ts';
import { useParameter } from '../controls/address.ts';
import { Dialog } from '../controls/dialog.tsx';
import { Markdown } from '../controls/markdown.tsx';
import type { Tone } from '../controls/states.tsx';
import { count, inWords } from '../controls/wording.ts';
import { Reviews, Verification } from '../tasks/reviews.tsx';

export interface CheckLine {
  name: string;
  outcome: string;
  tone: Tone;
  /** Opens in a drawer. */
  details?: ReactNode;
}

const ICONS = {
  good: CircleCheck,
  bad: CircleX,
  warn: CircleAlert,
  quiet: CircleDashed,
  busy: CircleDashed,
};

const VERIFIED: Record<string, [string, Tone]> = {
  passed: ['Passed', 'good'],
  failed: ['Failed', 'bad'],
  flaky: ['Flaky', 'warn'],
  empty: ['Nothing was checked', 'warn'],
};

const text = (words: string) => <pre className="output">{words}</pre>;
const listed = (items: string[]) => <Markdown text={items.map((item) => `- ${item}`).join('\n')} />;

function verifyLine(task: Task): CheckLine {
  const { stage, verification, work } = task;
  const isEarlier = !work?.verified && verification !== null;
  const [outcome, tone] = VERIFIED[verification?.outcome ?? ''] ?? ['Not run', 'quiet'];
  const line = { name: 'Verify', details: <Verification task={task} /> };
  if (stage === 'verifying') return { ...line, outcome: 'Running', tone: 'busy' };
  if (isEarlier && tone !== 'bad') return { ...line, outcome: 'Not run on this', tone: 'quiet' };
  return { ...line, outcome, tone };
}

function reviewerLine(task: Task): CheckLine {
  const { stage, reviews, work } = task;
  const line = { name: 'Reviewer', details: <Reviews task={task} /> };
  const last = work?.reviewed ? reviews.at(-1) : undefined;
  if (stage === 'in_review') return { ...line, outcome: 'Reading', tone: 'busy' };
  if (!last)
    return { ...line, outcome: reviews.length > 0 ? 'Not on this' : 'Not yet', tone: 'quiet' };
  if (!last.approved)
    return { ...line, outcome: count(last.findings.length, 'finding'), tone: 'bad' };
  if (last.unread) return { ...line, outcome: 'Read only a part', tone: 'warn' };
  return { ...line, outcome: 'Approved', tone: 'good' };
}

const specialistLines = (task: Task) =>
  task.specialists.map(({ role, status, findings }): CheckLine => {
    const line = { name: inWords(role), details: <Reviews task={task} /> };
    if (findings.length > 0)
      return { ...line, outcome: count(findings.length, 'finding'), tone: 'warn' };
    if (status === 'reviewed') return { ...line, outcome: 'Found nothing', tone: 'good' };
    return { ...line, outcome: inWords(status), tone: status === 'failed' ? 'warn' : 'quiet' };
  });

function gateLine({ work, feedback }: Task): CheckLine {
  const ignored = feedback.find(({ reason }) => reason === 'ignored_files');
  const name = 'Gate';
  if (work?.refusal) return { name, outcome: 'Refused', tone: 'bad', details: text(work.refusal) };
  if (ignored) {
    const details = text(`git ignores these files, so they would not land:\n${ignored.text}`);
    return { name, outcome: 'Ignored files', tone: 'warn', details };
  }
  if (!work?.allowed.length) return { name, outcome: 'Passed', tone: 'good' };
  const outcome = `${count(work.allowed.length, 'file')} allowed`;
  return { name, outcome, tone: 'warn', details: text(work.allowed.join('\n')) };
}

/** What Bloom and its reviewers have found of a task's work. */
export function checksOf(task: Task): CheckLine[] {
  const { feedback, caveats, summary } = task;
  const said = (...reasons: string[]) =>
    feedback.flatMap((each) => (reasons.includes(each.reason) ? each.text : [])).join('\n\n');
  const [conflict, asked, forge] = [
    said('conflict'),
    said('owner', 'comments'),
    said('checks_failed'),
  ];
  const lines: (CheckLine | '')[] = [
    gateLine(task),
    verifyLine(task),
    reviewerLine(task),
    ...specialistLines(task),
    conflict && {
      name: 'Conflicts',
      outcome: 'Unresolved',
      tone: 'bad',
      details: text(conflict),
    },
    forge && { name: 'GitHub’s checks', outcome: 'Failed', tone: 'bad', details: text(forge) },
    asked && {
      name: 'Changes asked for',
      outcome: 'Not yet made',
      tone: 'busy',
      details: <Markdown text={asked} />,
    },
    (summary || caveats.join('')) && {
      name: 'The agent’s account',
      outcome: caveats.length > 0 ? count(caveats.length, 'caveat') : '',
      tone: caveats.length > 0 ? 'warn' : 'quiet',
      details: (
        <>
          <Markdown text={summary} />
          {caveats.length > 0 && <h3>Caveats</h3>}
          {listed(caveats)}
        </>
      ),
    },
  ];
  return lines.filter((line) => line !== '');
}

export function Checks({ lines }: { lines: CheckLine[] }) {
  const [opened, open] = useParameter('check');
  const shown = lines.find(({ name, details }) => name === opened && details !== undefined);
  return (
    <>
      <ul className="review-checks" aria-label="Checks">
        {lines.map(({ name, outcome, tone, details }) => {
          const [Icon, Tag] = [ICONS[tone], details ? ('button' as const) : ('div' as const)];
          return (
            <li key={name} className={tone}>
              <Tag onClick={details ? () => open(name) : undefined}>
                <Icon size={15} /> <span className="grow clip">{name}</span>{' '}
                <small>{outcome}</small>
              </Tag>
            </li>
          );
        })}
      </ul>
      {shown && (
        <Dialog title={shown.name} shape="drawer" onClose={() => open(null)}>
          {shown.details}
        </Dialog>
      )}
    </>
  );
}
