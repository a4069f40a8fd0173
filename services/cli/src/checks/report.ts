import { paragraphs, summarizeReports } from '@bloom/domain';
import { connect, findProject, type ProjectChoice } from '../client/index.ts';
import { indent, print } from '../terminal/index.ts';
import { withoutMarkup } from '../terminal/markdown.ts';
import { oneName } from './projects.ts';

export async function report(name: string | undefined, choice: ProjectChoice): Promise<void> {
  const project = oneName(name, choice);
  const client = await connect();
  if (project !== undefined) {
    const { id } = await findProject(client, { project });
    const view = await client.call('getReport', { id });
    return print(view, () => withoutMarkup(view.text));
  }
  const reports = await client.all('listReports', {});
  print(reports, () => {
    if (reports.length === 0) return 'There is no project yet. `bloom new "<idea>"` starts one.';
    const { total, projects } = summarizeReports(reports);
    return paragraphs(
      total,
      ...projects.map(({ heading, points }) =>
        [heading, ...points.map((it) => indent(it))].join('\n'),
      ),
      '`bloom report <project>` gives the evidence.',
    );
  });
}
