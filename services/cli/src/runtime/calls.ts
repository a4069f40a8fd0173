import { connect, findProject } from '../client/index.ts';
import { print, table } from '../terminal/index.ts';

export async function calls(name: string | undefined): Promise<void> {
  const client = await connect();
  const project = await findProject(client, { project: name });
  const { items } = await client.call('listRuntimeCalls', { id: project.id });
  const rows = items.map(({ node, visit, call, status, sentAt }) => [
    node,
    visit,
    call,
    status,
    sentAt,
  ]);
  const none = `No node of ${project.name} has run on the gateway.`;
  print(
    items,
    rows.length > 0 ? table([['NODE', 'VISIT', 'CALL', 'STATUS', 'SENT'], ...rows]) : none,
  );
}
