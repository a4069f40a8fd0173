import { aggregates, type Commit } from '@bloom/contracts';
import { type Database, RESOURCE_TABLES } from '../database/schema.ts';
import { type ProjectEvent, projectEvents } from './project-events.ts';

/** The last tombstone of each project that a batch deletes, by aggregate. */
export const tombstonesIn = (commits: readonly Commit[]): Map<string, ProjectEvent> =>
  new Map(
    projectEvents(commits)
      .filter(({ event }) => event.type === 'ProjectDeleted')
      .map((tombstone) => [aggregates.project(tombstone.project), tombstone]),
  );

/** Leaves what a rebuild would find once LOG is purged: nothing from before the tombstone. */
export async function removeProject(db: Database, project: string): Promise<void> {
  for (const table of RESOURCE_TABLES) {
    await db.deleteFrom(table).where('project', '=', project).execute();
  }
  await db.deleteFrom('events').where('aggregate', '=', aggregates.project(project)).execute();
}
