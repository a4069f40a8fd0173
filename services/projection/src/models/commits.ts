import { aggregates, type Commit } from '@bloom/contracts';
import type { Database } from '../database/schema.ts';
import { writeConversation } from './conversation.ts';
import { writeEvents } from './history.ts';
import { type ProjectEvent, projectEvents } from './project-events.ts';
import { writeReaders } from './readers.ts';
import { removeProject, tombstonesIn } from './tombstones.ts';

/** What makes the rows that come from the domain's fold. */
export interface Folding {
  /** `events` follow those in the `events` table, and are not in it yet. */
  write(db: Database, events: readonly ProjectEvent[]): Promise<void> | void;
  /** Called when a project's rows are removed. */
  forgetProject(id: string): void;
}

/** Brings every read model up by one batch. */
export async function writeCommits(
  db: Database,
  commits: readonly Commit[],
  projects: Folding,
): Promise<void> {
  const tombstones = tombstonesIn(commits);
  for (const { project } of tombstones.values()) {
    projects.forgetProject(project);
    await removeProject(db, project);
  }
  const stands = (aggregate: string, place: number) =>
    place >= (tombstones.get(aggregate)?.place ?? 0);
  const events = projectEvents(commits).filter(({ project, place }) =>
    stands(aggregates.project(project), place),
  );
  await projects.write(db, events);
  await writeConversation(db, events);
  await writeEvents(db, commits, stands);
  await writeReaders(db, commits);
}
