import type { CheckView, ReportView } from '@bloom/contracts';
import { type EventLog, getBlob } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { Resources } from './resources.ts';

const evidenceOf = ({ before, now }: CheckView) =>
  [before, now].flatMap((run) => run?.files ?? []).map(({ content }) => content);

/** Only what the project's report lists, so that no other stored object can be asked for. */
export async function readCheckFile(
  { log, resources }: { log: EventLog; resources: Resources },
  project: string,
  hash: string,
): Promise<Buffer> {
  const report = JSON.parse(await resources.one('reports', project, project)) as ReportView;
  const own = report.requirements.flatMap(({ checks }) => checks);
  const listed = own.flatMap((check) => [check.content, ...evidenceOf(check)]);
  for (const { project: earlier, checks } of report.earlier.failed) {
    // This project ran them, so the evidence is its own. Their text is the earlier project's.
    listed.push(...checks.flatMap(evidenceOf));
    const mayRead = (await resources.find('projects', earlier)).length > 0;
    if (mayRead) listed.push(...checks.map(({ content }) => content));
  }
  const file = listed.find(({ name }) => name.split('/').at(-1) === hash);
  if (!file) throw new HttpProblem(404, `The report lists no file ${JSON.stringify(hash)}.`);
  return getBlob(log, file);
}
