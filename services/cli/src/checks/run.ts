import type { CheckView, ReportView } from '@bloom/contracts';
import { checksOf, checksPassed, isFailing, paragraphs } from '@bloom/domain';
import { ApiError, type Client, connect, type ProjectChoice } from '../client/index.ts';
import { standingOf } from '../history/checkout.ts';
import { until } from '../projects/until.ts';
import { counted, EXIT, indent, oneLine, print, tell } from '../terminal/index.ts';
import { findReports, hasChecks, oneName, projectsOfRepo } from './projects.ts';
import { describeOutput } from './show.ts';

/** A refusal is that project's problem, and keeps no other project's checks from running. */
async function runChecks(client: Client, last: ReportView): Promise<ReportView> {
  const id = last.project;
  const all = checksOf(last).length;
  const taken = checksOf(last).filter(({ runsAgain }) => runsAgain).length;
  const rest =
    taken < all ? ` This leaves out ${counted(all - taken, 'check')} that proved nothing.` : '';
  tell(`Running ${counted(taken, 'check')} of ${oneLine(last.name)}.${rest}`);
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

function describeCheck(check: CheckView, isLeftOut: boolean): string {
  const output = isFailing(check) && check.now ? [indent(describeOutput(check.now))] : [];
  const aside = isLeftOut ? ' It was not run again.' : '';
  return indent([oneLine(`${check.name} ${check.explanation}${aside}`), ...output].join('\n'));
}

type Checkout = Awaited<ReturnType<typeof standingOf>>;

/** `here` is this folder's checkout, if it is of the project's repo. */
export function describeTested(
  { branch, commit }: ReportView['checking'],
  here?: Checkout,
): string {
  const tested = `The checks ran on ${branch} (${commit?.slice(0, 8)}).`;
  const differences = [
    here?.commit &&
      here.commit !== commit &&
      `is on ${here.branch ?? 'no branch'} (${here.commit.slice(0, 8)})`,
    here?.isEdited && 'has uncommitted changes',
  ].filter(Boolean);
  if (differences.length === 0) return tested;
  return `${tested} That is not what you have here: this checkout ${differences.join(' and ')}.`;
}

function describeRun(
  { name, headline, requirements, checking }: ReportView,
  leftOut: Set<string>,
  here?: Checkout,
): string {
  // The statuses would be those of an earlier run.
  if (checking.problem !== null)
    return `${oneLine(name)}: the checks could not be run.\n${indent(checking.problem)}`;
  return [
    ...requirements.flatMap(({ id, status, text, checks }) => [
      `${id} ${status}: ${oneLine(text)}`,
      ...checks.map((check) => describeCheck(check, leftOut.has(check.id))),
    ]),
    `${oneLine(name)}: ${headline}.`,
    oneLine(describeTested(checking, here)),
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
  const leftOut = new Set(
    reports.flatMap(checksOf).flatMap(({ id, runsAgain }) => (runsAgain ? [] : id)),
  );
  const local = (await projectsOfRepo(client, process.cwd()))?.projects.map(({ id }) => id) ?? [];
  const here = local.length > 0 ? await standingOf(process.cwd()) : undefined;
  const texts = ran.map((each) =>
    describeRun(each, leftOut, local.includes(each.project) ? here : undefined),
  );
  const unchecked = after.filter((each) => each.requirements.length > 0 && !hasChecks(each));
  if (ran.length > 0)
    texts.push(...unchecked.map((each) => `${oneLine(each.name)} has no checks.`));
  print(project === undefined ? ran : after[0], paragraphs(...texts) || ifNone);
  if (!ran.every(checksPassed)) process.exitCode = EXIT.failed;
}
