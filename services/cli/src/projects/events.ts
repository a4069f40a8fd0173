import type { EventView } from '@bloom/contracts';
import { connect, findProject } from '../client/index.ts';
import { clip, oneLine, print } from '../terminal/index.ts';
import { tellIfSimulated } from './describe.ts';

const DATA_WIDTH = 100;

export async function events(name: string | undefined, { follow }: { follow?: boolean }) {
  const client = await connect();
  const query = { follow: follow ? 'true' : 'false' } as const;
  const named = name ?? process.env.BLOOM_PROJECT;
  const project = named ? await findProject(client, { project: named }) : null;
  if (project) tellIfSimulated(project);
  const stream = project
    ? client.stream('streamEvents', { id: project.id, query })
    : client.stream('streamAllEvents', { query });
  for await (const event of stream) print(event, () => describeEvent(event, project === null));
}

function describeEvent(event: EventView, withAggregate: boolean): string {
  const { id, time, aggregate, type, actor, data } = event;
  const summary = clip(oneLine(JSON.stringify(data).slice(0, 4 * DATA_WIDTH)), DATA_WIDTH);
  const where = withAggregate ? [aggregate] : [];
  return [id.padEnd(7), time, ...where, type.padEnd(18), oneLine(actor.id), summary].join('  ');
}
