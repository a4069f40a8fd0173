import type { BlobRef } from '@bloom/contracts';
import type { SavedWork } from '@bloom/event-log';
import type { Secrets } from '@bloom/sandbox';
import type { Logger } from 'pino';
import type { GitHubFor } from './github/client.ts';
import type { Spares } from './workspaces/spares.ts';

/** The machine that git-worker runs on, as its jobs see it. */
export interface Host {
  id: string;
  /** `BLOOM_HOME`. */
  home: string;
  logger: Logger;
  gitHub: GitHubFor;
  /** The account that owns a project. */
  ownerOf(project: string): Promise<string | null>;
  /** What is known to be secret in a project or, with none, on this host. */
  secretsOf(project: string | undefined): Promise<Secrets>;
  /** Puts content in the object store. */
  store(aggregate: string, content: Uint8Array | string): Promise<BlobRef>;
  /** `BLOOM_SEVERAL_HOSTS`: the repos that it opens are shared. */
  isOneOfSeveral: boolean;
  savedWork: SavedWork;
  spares: Spares;
}
