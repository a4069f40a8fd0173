import { type Commit, eventViews } from '@bloom/contracts';
import { type Database, placeOf } from '../database/schema.ts';
import { inChunks } from './rows.ts';

/** Every event that `stands`, as the API shows it. */
export async function writeEvents(
  db: Database,
  commits: readonly Commit[],
  stands: (aggregate: string, place: number) => boolean,
): Promise<void> {
  const rows = commits
    .flatMap((commit) =>
      eventViews(commit).map((view, index) => ({
        place: placeOf(commit.position, index),
        aggregate: commit.aggregate,
        view: JSON.stringify(view),
      })),
    )
    .filter(({ aggregate, place }) => stands(aggregate, place));
  for (const chunk of inChunks(rows)) await db.insertInto('events').values(chunk).execute();
}
