import type { ReportView } from '@bloom/contracts';
import { connect, findProject, type ProjectChoice } from '../client/index.ts';
import { until } from '../projects/until.ts';
import { EXIT, print, tell } from '../terminal/index.ts';

function hasPassed({ requirements, checking }: ReportView): boolean {
  const runs = requirements.flatMap(({ checks }) => checks).flatMap(({ now }) => now ?? []);
  const last = runs.filter(({ commit }) => commit === checking.commit);
  return checking.problem === null && last.every(({ outcome }) => outcome === 'passed');
}

export async function run(name: string | undefined, choice: ProjectChoice): Promise<void> {
  const client = await connect();
  const { id, name: label } = await findProject(client, { project: name ?? choice.project });
  await client.call('runChecks', { id });
  tell(`Running the checks of ${label}.`);
  const report = await until(client, id, async () => {
    const view = await client.call('getReport', { id });
    return view.checking.running ? undefined : view;
  });
  print(report, () =>
    [
      ...report.requirements.flatMap(({ id, status, text, checks }) => [
        `${id}  ${status}  ${text}`,
        ...checks.map(({ name, explanation }) => `  ${name} ${explanation}`),
      ]),
      report.checking.problem ?? report.headline,
    ].join('\n'),
  );
  if (!hasPassed(report)) process.exitCode = EXIT.failed;
}
