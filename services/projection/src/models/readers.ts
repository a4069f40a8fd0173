import { aggregates, type Commit, type Event, splitAggregate } from '@bloom/contracts';
import { type Database, keyOf } from '../database/schema.ts';

/**
 * Members read their project. Its owner also reads their account and the merge queues that it
 * uses, which show other projects' changes.
 */
export async function writeReaders(db: Database, commits: readonly Commit[]): Promise<void> {
  for (const { aggregate, events } of commits) {
    for (const event of events) await apply(db, aggregate, event);
  }
}

async function apply(db: Database, aggregate: string, { type, data }: Event): Promise<unknown> {
  const insert = () => db.insertInto('readers').onConflict((conflict) => conflict.doNothing());
  switch (type) {
    case 'ProjectStarted':
    case 'ProjectDeleted': {
      const { id: project } = splitAggregate(aggregate);
      await db.deleteFrom('readers').where('project', '=', project).execute();
      // The owner still reads the tombstone, by which an open stream learns of the deletion.
      const read =
        type === 'ProjectDeleted' ? [aggregate] : [aggregate, aggregates.account(data.owner)];
      const person = keyOf(data.owner);
      return insert()
        .values(read.map((aggregate) => ({ person, aggregate, project })))
        .execute();
    }
    case 'MemberSet': {
      const row = { person: keyOf(data.account), aggregate, project: splitAggregate(aggregate).id };
      if (data.role) return insert().values(row).execute();
      return db
        .deleteFrom('readers')
        .where((is) => is.and(row))
        .execute();
    }
    case 'ChangeEnqueued': {
      const owner = db
        .selectFrom('readers')
        .select((eb) => ['person', eb.val(aggregate).as('aggregate'), 'project'])
        .where('project', '=', data.change.project)
        .where('aggregate', 'like', 'account.%');
      return insert().columns(['person', 'aggregate', 'project']).expression(owner).execute();
    }
    default:
  }
}
