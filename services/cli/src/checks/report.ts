import { connect, findProject } from '../client/index.ts';
import { print } from '../terminal/index.ts';

export async function report(name: string | undefined): Promise<void> {
  const client = await connect();
  if (name === undefined) {
    const reports = await client.all('listReports', {});
    return print(reports, () =>
      reports.map(({ name, headline }) => `${name}: ${headline}`).join('\n'),
    );
  }
  const { id } = await findProject(client, { project: name });
  const view = await client.call('getReport', { id });
  print(view, view.text);
}
