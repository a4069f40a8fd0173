import { connect, findProject } from '../client/index.ts';
import { isJson, print, table, warn } from '../terminal/index.ts';
import { OpenWorkspace } from './open.ts';

export async function list(project: string | undefined, { archived }: { archived?: boolean }) {
  const client = await connect();
  const all = await (project === undefined
    ? client.all('listAllWorkspaces', {})
    : client.all('listWorkspaces', { id: (await findProject(client, { project })).id }));
  const shown = all.filter((workspace) => archived ?? !workspace.archived);
  const rows = shown.map(({ id, name, status, branch, path, waitingFor, sessions }) => {
    const label = sessions.some(({ simulated }) => simulated) ? `${name} (simulated)` : name;
    return [id, label, status, branch, waitingFor ?? path];
  });
  const left = all.length - shown.length;
  const text =
    rows.length > 0
      ? table([['ID', 'NAME', 'STATUS', 'BRANCH', 'PLACE'], ...rows])
      : 'No workspace is open. `bloom workspace start <project> "<prompt>"` starts one.';
  print(isJson() ? all : shown, left > 0 ? `${text}\n--archived shows ${left} more.` : text);
}

export async function diff(named: string): Promise<void> {
  const { client, path } = await OpenWorkspace.named(named);
  const found = await client.call('getWorkspaceDiff', path);
  if (found.cut) warn('This is only the first 2 MiB of the diff.');
  print(found, found.patch.replace(/\n$/, '') || 'There is nothing to merge.');
}
