import type { CheckView, ReportView } from '@bloom/contracts';
import { checksOf, checksPassed, isFailing, paragraphs } from '@bloom/domain';
import { ApiError, type Client, connect, type ProjectChoice } from '../client/index.ts';
import { until } from '../projects/until.ts';
import { counted, EXIT, indent, oneLine, print, tell } from '../terminal/index.ts';
import { findReports, hasChecks, oneName } from './projects.ts';
import { quoted } from './show.ts';

/** A refusal is that project's problem, and keeps no other project's checks from running. */
async function runChecks(client: Client, last: ReportView): Promise<ReportView> {
  const id = last.project;
  tell(`Running ${counted(checksOf(last).length, 'check')} of ${oneLine(last.name)}.`);
  try {
    await client.call('runChecks', { id });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return { ...last, checking: { ...last.checking, problem: error.message } };
  }
  return until(client, id, async () => {
    const view = await client.call('getReport', { id });
    return view.checking.running ? undefined : view;
  });
}

function describeCheck(check: CheckView): string {
  const output = isFailing(check) && check.now ? [indent(quoted(check.now.output))] : [];
  return indent([oneLine(`${check.name} ${check.explanation}`), ...output].join('\n'));
}

function describeRun({ name, headline, requirements, checking }: ReportView): string {
  // The statuses would be those of an earlier run.
  if (checking.problem !== null)
    return `${oneLine(name)}: the checks could not be run.\n${indent(checking.problem)}`;
  return [
    ...requirements.flatMap(({ id, status, text, checks }) => [
      `${id} ${status}: ${oneLine(text)}`,
      ...checks.map(describeCheck),
    ]),
    `${oneLine(name)}: ${headline}.`,
  ].join('\n');
}

export async function run(name: string | undefined, choice: ProjectChoice): Promise<void> {
  const project = oneName(name, choice);
  const client = await connect();
  const { reports, ifNone } = await findReports(client, project);
  const after = await Promise.all(
    reports.map(async (report) => (hasChecks(report) ? runChecks(client, report) : report)),
  );
  const ran = after.filter(hasChecks);
  print(project === undefined ? ran : after[0], paragraphs(...ran.map(describeRun)) || ifNone);
  if (!ran.every(checksPassed)) process.exitCode = EXIT.failed;
}
