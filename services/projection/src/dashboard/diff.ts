import { aggregates, type EventView, ImportedWork, type RouteResponse } from '@bloom/contracts';
import { getBlob } from '@bloom/event-log';
import { sql } from 'kysely';
import type { Read } from '../reads/handlers.ts';

/** Far more than anyone reads in a browser. */
const SHOWN_BYTES = 2 * 2 ** 20;

/** The patch that was last imported for a task: the very one that its reviewers were given. */
export async function readDiff(
  read: Pick<Read<unknown>, 'db' | 'log' | 'resources'> & { params: { id: string; task: string } },
): Promise<RouteResponse<'getDiff'>> {
  const { db, log, resources, params } = read;
  await resources.one('tasks', params.id, params.task);
  const holds = (text: string) => sql<boolean>`strpos(view, ${text}) > 0`;
  // Quotes inside an event's own texts are escaped, so none of them can pass for these fields.
  const row = await db
    .selectFrom('events')
    .select('view')
    .where('aggregate', '=', aggregates.project(params.id))
    .where(holds('"type":"WorkImported"'))
    .where(holds(`"task":${JSON.stringify(params.task)}`))
    .orderBy('place', 'desc')
    .limit(1)
    .executeTakeFirst();
  const data = row && ((JSON.parse(row.view) as EventView).data as { work: unknown });
  const work = ImportedWork.nullish().parse(data?.work);
  if (!work) return { base: null, head: null, patch: '', cut: false };

  const whole = await getBlob(log, work.diff);
  const cut = whole.length > SHOWN_BYTES;
  const end = cut ? whole.lastIndexOf('\n', SHOWN_BYTES) + 1 : whole.length;
  return { base: work.base, head: work.head, patch: whole.toString('utf8', 0, end), cut };
}
