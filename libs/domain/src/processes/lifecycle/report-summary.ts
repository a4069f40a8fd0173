// What the CLI, the chats and MCP make of a report. All of it is plain text, not Markdown.
import type { CheckView, ProofView, ReportView } from '@bloom/contracts';
import { count, dollars, oneLine, shorten, withoutCodeBlocks } from '../../kernel/wording.ts';

const LINE_CHARACTERS = 160;
const POINTS_OF_A_KIND = 5;

export const checksOf = ({ requirements }: ReportView) =>
  requirements.flatMap(({ checks }) => checks);

/** The owner's own check counts if it failed on any try. */
export const isFailing = ({ verdict, byOwner, now }: CheckView) =>
  verdict === 'fails' || (byOwner && now?.outcome === 'flaky');

/** Whether the last run happened, reached each of the project's own checks, and saw none fail. */
export const checksPassed = (report: ReportView) =>
  !report.checking.running &&
  report.checking.problem === null &&
  !checksOf(report).some((check) => isFailing(check) || check.verdict === 'not_run');

function firstOf(lines: string[], rest: string): string[] {
  const left = lines.length - POINTS_OF_A_KIND;
  return [...lines.slice(0, POINTS_OF_A_KIND), ...(left > 0 ? [`And ${left} more ${rest}.`] : [])];
}

const line = (text: string) => shorten(oneLine(text), LINE_CHARACTERS);

/** A project's entry in the summary of them all: how it stands, and what to look at. */
function summarizeReport(report: ReportView): { heading: string; points: string[] } {
  const { name, project, status, headline, requirements, earlier, checking, simulated } = report;
  const isReverted = status === 'reverted';
  const having = (wanted: ProofView['status']) =>
    requirements
      .filter((each) => each.status === wanted)
      .map(({ id, text }) => line(`${id} ${wanted}: ${text}`));
  const broken = earlier.failed.map(({ id, projectName, text }) =>
    line(`${id} of ${projectName} failed: ${text}`),
  );
  const waiting = report.questions.map(({ id, text }) =>
    line(`Needs you (${id}): ${withoutCodeBlocks(text)}`),
  );
  return {
    heading: `${oneLine(name)} (${project}), ${isReverted ? status : `${status}: ${headline}`}. ${describeCost([report])}`,
    points: [
      ...firstOf(waiting, 'for you'),
      ...firstOf([...having('failed'), ...broken], 'failed'),
      ...(checking.problem ? [line(`The checks could not be run. ${checking.problem}`)] : []),
      ...firstOf(isReverted ? [] : having('unproven'), 'unproven'),
      ...(simulated.length > 0 ? [`Simulated: ${simulated.join(', ')}.`] : []),
    ],
  };
}

function describeCost(reports: ReportView[]): string {
  const usd = reports.reduce((sum, { spentUsd }) => sum + spentUsd, 0);
  const tokens = reports.reduce((sum, { unpricedTokens }) => sum + unpricedTokens, 0);
  return `Spent ${dollars(usd)}${tokens > 0 ? ` and ${count(tokens, 'unpriced token')}` : ''}.`;
}

/** Those that need a person come first, then those with a failure. Archived ones are left out. */
export function summarizeReports(all: ReportView[]) {
  const urgency = ({ questions, requirements, earlier }: ReportView) =>
    2 * Number(questions.length > 0) +
    Number(earlier.failed.length > 0 || requirements.some(({ status }) => status === 'failed'));
  const reports = all
    .filter(({ status }) => status !== 'archived')
    .sort((one, other) => urgency(other) - urgency(one));
  const waiting = reports.filter(({ questions }) => questions.length > 0).length;
  const archived = all.length - reports.length;
  const total = [
    `${count(reports.length, 'project')}, ${waiting || 'none'} waiting for you.`,
    describeCost(reports),
    ...(archived > 0 ? [`This leaves out ${count(archived, 'archived project')}.`] : []),
  ].join(' ');
  return { total, projects: reports.map(summarizeReport) };
}
