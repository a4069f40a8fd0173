import type { Reason, WhyView } from '@bloom/contracts';
import { counted, oneLine } from '../terminal/index.ts';
import {
  chainOf,
  costOf,
  nameOf,
  requestOf,
  requirements,
  sinceThen,
  statusToday,
} from './chain.ts';
import { type Paragraph, type Section, sections, shortCommit, wrap } from './layout.ts';
import { localTime } from './times.ts';

/** Of each kind of listing in a file's summary. `--json` has them all. */
const LISTED = 12;

const VERDICTS: Record<Exclude<Reason['kind'], 'task'>, (reason: Reason) => string> = {
  document: ({ project }) =>
    `Bloom wrote it for ${project?.name}, as a record of what was approved. No task is behind it.`,
  outside: () => "This is not Bloom's work. It reached the branch outside any task.",
  uncommitted: () => 'This is not committed, so it has no history yet.',
  unmerged: () => 'This is committed, but has not been merged into a branch where changes land.',
  unseen: (reason) =>
    `Its commit names ${claimOf(reason)}. That project was deleted, or is not one that you can see, so Bloom can say no more.`,
  unrecorded: (reason) =>
    `Its commit names ${claimOf(reason)}, but the log of ${reason.project?.name} has no such change. It may be from an earlier run that was deleted.`,
};

function claimOf({ commit }: Reason): string {
  const { project, task } = commit?.trailers ?? {};
  return `${task ? `the task ${task} of ` : ''}the Bloom project ${project}`;
}

const commitOf = ({ commit }: Reason): string | null =>
  commit &&
  `${shortCommit(commit.commit)} by ${commit.author}, ${localTime(commit.time)}: ${commit.subject}`;

const copyOf = ({ byTrailer, byLikeness = false, commit }: Reason) =>
  (byTrailer || byLikeness) &&
  commit &&
  `Here it is ${shortCommit(commit.commit)}, ${byTrailer ? "a copy by its trailers' word alone" : 'as the branch was rewritten since'}.`;

export const describeWhy = (view: WhyView): string =>
  view.line === null ? describeFile(view) : describeLine(view);

function describeLine({ path, line, text, reasons: [reason] }: WhyView): string {
  const heading = `${oneLine(path)}:${line}\n│ ${text?.trim() ?? ''}`.trimEnd();
  if (!reason) return heading;
  const { landing, kind } = reason;
  const origin = reason.lines[0]?.origin;
  const moved =
    !!origin && origin.path !== path && `It was written at ${origin.path}:${origin.line}.`;
  if (landing)
    return `${heading}\n\n${sections(chainOf({ ...reason, landing }, [moved, copyOf(reason)]))}`;
  const verdict = kind === 'task' ? [] : wrap(VERDICTS[kind](reason));
  return [heading, verdict.join('\n'), sections([['Commit', [commitOf(reason), moved]]])]
    .filter(Boolean)
    .join('\n\n');
}

const sizeOf = (lines: Reason['lines']) =>
  lines.reduce((sum, { from, to }) => sum + to - from + 1, 0);

function spansOf(lines: Reason['lines']): string {
  const spans: [number, number][] = [];
  for (const { from, to } of lines.toSorted((one, other) => one.from - other.from)) {
    const last = spans.at(-1);
    if (last?.[1] === from - 1) last[1] = to;
    else spans.push([from, to]);
  }
  const named = spans.map(([from, to]) => (from === to ? String(from) : `${from}-${to}`));
  const more = named.length > LISTED ? ` and ${counted(named.length - LISTED, 'more place')}` : '';
  return `${sizeOf(lines) === 1 ? 'Line' : 'Lines'} ${named.slice(0, LISTED).join(', ')}${more}`;
}

function taskPart(reason: Reason): Section[] {
  const { landing, project, replacements } = reason;
  if (!landing) return [];
  const { task, commit, at, pull, request } = landing;
  const landed = `${shortCommit(commit)}${pull ? ` (#${pull.number})` : ''}`;
  const paragraphs = [
    `${task.title} (${task.id}), in ${project?.name}`,
    `Landed ${localTime(at)} as ${landed}, for ${costOf(landing)}.`,
    copyOf(reason),
    !!request && `A small fix, asked for as ${requestOf(landing)}`,
    ...requirements(landing.requirements, { withChecks: false }),
    ...landing.decisions.map(
      (each) => `Decision ${nameOf(each)}. ${statusToday(each, replacements)}`,
    ),
    sinceThen(landing),
  ];
  return [['', paragraphs]];
}

/** People's commits go together, as a file may have hundreds. */
function otherPart(reasons: Reason[], verdict: string): Section[] {
  const commits = reasons.flatMap((reason) => commitOf(reason) ?? []);
  const more = commits.length > LISTED && `and ${counted(commits.length - LISTED, 'more commit')}`;
  return [['', [verdict, ...commits.slice(0, LISTED).map((each): Paragraph => ['·', each]), more]]];
}

function describeFile({ path, reasons }: WhyView): string {
  const total = sizeOf(reasons.flatMap(({ lines }) => lines));
  if (total === 0) return `${oneLine(path)} is empty.`;

  const parts = new Map<Reason | string, Reason[]>();
  for (const reason of reasons) {
    const part = reason.kind === 'task' ? reason : VERDICTS[reason.kind](reason);
    parts.set(part, [...(parts.get(part) ?? []), reason]);
  }
  const told = [...parts].map(([part, own]) => {
    const body = sections(typeof part === 'string' ? otherPart(own, part) : taskPart(part));
    return `${spansOf(own.flatMap(({ lines }) => lines))}\n${body}`;
  });

  const tasks = reasons.filter(({ kind }) => kind === 'task');
  const fromTasks = sizeOf(tasks.flatMap(({ lines }) => lines));
  const count = new Set(tasks.map(({ landing }) => `${landing?.project} ${landing?.task.id}`)).size;
  const share = `${fromTasks === total ? 'all' : fromTasks} from ${counted(count, 'task')} of Bloom's`;
  const simulated = [...new Set(tasks.flatMap(({ project }) => project?.simulated ?? []))].join(
    '; ',
  );
  const first = tasks[0]?.lines[0]?.from;
  return [
    `${oneLine(path)}: ${counted(total, 'line')}${count > 0 ? `, ${share}` : ''}`,
    ...told,
    simulated && wrap(`Simulated: ${simulated}`).join('\n'),
    first && `For a line's checks, review and approvals: bloom why ${oneLine(path)}:${first}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
