import { join } from 'node:path';
import { shortageBehind } from '@bloom/contracts';
import { endRecordedTrees } from '@bloom/sandbox';
import { CHECKOUT_PREFIX } from './checks/checkout.ts';
import { emptyBin, throwAway } from './places/bin.ts';
import { placesIn, processesIn, VISIT_PREFIX } from './places/places.ts';
import type { Runner } from './runner.ts';

/** For when no runner is to follow: ends the processes that one which died left running. */
export async function endAbandonedProcesses(home: string): Promise<void> {
  const places = placesIn(home);
  const records = places.abandoned().map((name) => processesIn(join(places.folder, name)));
  await Promise.all(records.map(endRecordedTrees));
}

/** Ends the processes that a runner which died left running, and removes its checkouts. */
export async function clearLeftovers({ places, folders, logger }: Runner): Promise<void> {
  await emptyBin(folders.workspaces);
  const clearing = places.abandoned().map((name) =>
    places
      .hold(name, new AbortController().signal, async (place) => {
        if (name.startsWith(VISIT_PREFIX)) await throwAway(place.folder, folders.workspaces);
        if (!name.startsWith(CHECKOUT_PREFIX)) return;
        await throwAway(join(folders.workspaces, name), folders.workspaces);
        await throwAway(place.folder, folders.workspaces);
      })
      .catch(async (error: unknown) => {
        // Taking a place needs room on the disk. Ending what still runs there does not.
        if (shortageBehind(error)) await endRecordedTrees(processesIn(join(places.folder, name)));
        throw error;
      })
      // One process that will not die must not keep every other workspace from starting.
      .catch((err: unknown) => logger.error({ err, workspace: name }, 'Could not clear up')),
  );
  await Promise.all(clearing);
}
