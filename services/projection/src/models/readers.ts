import { aggregates, type Commit, type Event, splitAggregate } from '@bloom/contracts';
import { type Database, keyOf, type Schema } from '../database/schema.ts';
import { inChunks } from './rows.ts';

type Reader = Schema['readers'];

/** What an event does to the readers that one project gives. */
interface Edit {
  project: string;
  apply(readers: Reader[]): Reader[];
}

const nameOf = ({ person, aggregate, project }: Reader) =>
  JSON.stringify([person, aggregate, project]);
const byName = (readers: Reader[]) => new Map(readers.map((reader) => [nameOf(reader), reader]));

/**
 * Members read their project. Its owner also reads their account and the merge queues that it
 * uses, which show other projects' changes.
 */
function editFor(aggregate: string, { type, data }: Event): Edit | [] {
  switch (type) {
    case 'ProjectStarted':
    case 'ProjectDeleted': {
      const { id: project } = splitAggregate(aggregate);
      // The owner still reads the tombstone, by which an open stream learns of the deletion.
      const read =
        type === 'ProjectDeleted' ? [aggregate] : [aggregate, aggregates.account(data.owner)];
      const person = keyOf(data.owner);
      return { project, apply: () => read.map((aggregate) => ({ person, aggregate, project })) };
    }
    case 'MemberSet': {
      const row = { person: keyOf(data.account), aggregate, project: splitAggregate(aggregate).id };
      const apply = (readers: Reader[]) =>
        data.role ? [...readers, row] : readers.filter((each) => nameOf(each) !== nameOf(row));
      return { project: row.project, apply };
    }
    case 'ChangeEnqueued': {
      const apply = (readers: Reader[]) => {
        const owner = readers.find((each) => each.aggregate.startsWith('account.'));
        const isKnown = readers.some((each) => each.aggregate === aggregate);
        return owner && !isKnown ? [...readers, { ...owner, aggregate }] : readers;
      };
      return { project: data.change.project, apply };
    }
    default:
      return [];
  }
}

export async function writeReaders(db: Database, commits: readonly Commit[]): Promise<void> {
  const edits = commits.flatMap(({ aggregate, events }) =>
    events.flatMap((event) => editFor(aggregate, event)),
  );
  if (edits.length === 0) return;
  const projects = new Map(edits.map(({ project }) => [project, [] as Reader[]]));
  const stored = await db
    .selectFrom('readers')
    .selectAll()
    .where('project', 'in', [...projects.keys()])
    .execute();
  for (const reader of stored) projects.get(reader.project)?.push(reader);
  for (const edit of edits)
    projects.set(edit.project, edit.apply(projects.get(edit.project) ?? []));

  const wanted = byName([...projects.values()].flat());
  for (const reader of stored) {
    if (wanted.delete(nameOf(reader))) continue;
    await db
      .deleteFrom('readers')
      .where((is) => is.and(reader))
      .execute();
  }
  for (const chunk of inChunks([...wanted.values()])) {
    await db.insertInto('readers').values(chunk).execute();
  }
}
