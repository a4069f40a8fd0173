import { ownerOf } from '@bloom/access';
import type { Role } from '@bloom/contracts';
import type { EventLog } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { Projection } from '../projection.ts';
import { read } from '../reads.ts';

/**
 * An account's role in a project, as of now. An owner is known without the read models, so they
 * can still pause a project while those are away.
 */
export async function roleIn(
  { log, projection }: { log: EventLog; projection: Projection },
  account: string,
  project: string,
): Promise<Role | null> {
  const owner = await ownerOf(log, project);
  if (owner === null) return null;
  if (owner === account) return 'owner';
  try {
    const caller = { kind: 'person', id: account } as const;
    const { members } = await read({ log, projection, caller }, 'getProject', { id: project });
    return members.find((member) => member.account === account)?.role ?? null;
  } catch (error) {
    if (error instanceof HttpProblem && error.status === 404) return null;
    throw error;
  }
}
