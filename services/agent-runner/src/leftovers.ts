import { join } from 'node:path';
import { CHECKOUT_PREFIX } from './checks/checkout.ts';
import { emptyBin, throwAway } from './places/bin.ts';
import type { Runner } from './runner.ts';

/** Ends the processes that a runner which died left running, and removes its checkouts. */
export async function clearLeftovers({ places, folders, logger }: Runner): Promise<void> {
  await emptyBin(folders.workspaces);
  const clearing = places.abandoned().map((name) =>
    places
      .hold(name, new AbortController().signal, async (place) => {
        if (!name.startsWith(CHECKOUT_PREFIX)) return;
        await throwAway(join(folders.workspaces, name), folders.workspaces);
        await throwAway(place.folder, folders.workspaces);
      })
      // One process that will not die must not keep every other workspace from starting.
      .catch((err: unknown) => logger.error({ err, workspace: name }, 'Could not clear up')),
  );
  await Promise.all(clearing);
}
