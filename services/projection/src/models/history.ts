import { aggregates, type Commit, eventViews } from '@bloom/contracts';
import { type Database, keyOf, placeOf } from '../database/schema.ts';
import { inChunks } from './rows.ts';

/** Every event, as the API shows it. */
export async function writeEvents(db: Database, commits: readonly Commit[]): Promise<void> {
  const rows = commits.flatMap((commit) =>
    eventViews(commit).map((view, index) => ({
      place: placeOf(commit.position, index),
      aggregate: commit.aggregate,
      view: JSON.stringify(view),
    })),
  );
  for (const chunk of inChunks(rows)) await db.insertInto('events').values(chunk).execute();
}

/** A person reads their projects, their account, and the merge queues that those projects use. */
export async function writeReaders(db: Database, commits: readonly Commit[]): Promise<void> {
  const insert = db.insertInto('readers').onConflict((conflict) => conflict.doNothing());
  for (const { aggregate, events } of commits) {
    for (const { type, data } of events) {
      if (type === 'ProjectStarted') {
        const person = keyOf(data.owner);
        const owned = [aggregate, aggregates.account(data.owner)];
        await insert.values(owned.map((aggregate) => ({ person, aggregate }))).execute();
      } else if (type === 'ChangeEnqueued') {
        const readersOfProject = db
          .selectFrom('readers')
          .select(({ val }) => ['person', val(aggregate).as('aggregate')])
          .where('aggregate', '=', aggregates.project(data.change.project));
        await insert.columns(['person', 'aggregate']).expression(readersOfProject).execute();
      }
    }
  }
}
