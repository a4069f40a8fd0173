import { connect, findProject } from '../client/index.ts';
import { print, table } from '../terminal/index.ts';

async function openProject(project: string | undefined) {
  const client = await connect();
  return { client, ...(await findProject(client, { project })) };
}

export async function add(
  project: string,
  member: string,
  { role }: { role: 'member' | 'viewer' },
) {
  const { client, id, name } = await openProject(project);
  const added = await client.call('setMember', { id, member, body: { role } });
  print(added, `${added.email ?? added.account} is a ${role} of ${name}.`);
}

export async function list(project: string | undefined): Promise<void> {
  const { client, id } = await openProject(project);
  const members = await client.all('listMembers', { id });
  const rows = members.map((each) => [each.account, each.role, each.email, each.githubLogin]);
  print(members, table([['ACCOUNT', 'ROLE', 'EMAIL', 'GITHUB'], ...rows]));
}

export async function remove(project: string, member: string): Promise<void> {
  const { client, id, name } = await openProject(project);
  print(await client.call('removeMember', { id, member }), `${member} is off ${name}.`);
}
