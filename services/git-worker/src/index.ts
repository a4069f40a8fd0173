import { credentialsOf, gitHubTokenOf, ownerOf } from '@bloom/access';
import {
  drainMsOf,
  announcePresence,
  putBlob,
  type Running,
  runWorker,
  savedWorkIn,
  serveHost,
  type ServiceContext,
  together,
} from '@bloom/event-log';
import { Secrets, surveyHost } from '@bloom/sandbox';
import { gitHubClients } from './github/client.ts';
import { gitHandlers, hostHandlers } from './handlers.ts';
import type { Host } from './host.ts';
import { Spares } from './workspaces/spares.ts';

/** Generous, because a job that waits for a person's checkout keeps its slot. */
const JOBS_AT_ONCE = 64;

export async function start({ env, log, logger }: ServiceContext): Promise<Running> {
  const drainMs = drainMsOf(env);
  const stopping = new AbortController();
  const machine = surveyHost();
  const host: Host = {
    id: env.BLOOM_HOST_ID,
    home: env.BLOOM_HOME,
    logger,
    gitHub: gitHubClients(env, (whose) => gitHubTokenOf({ env, log }, whose), stopping.signal),
    ownerOf: (project) => ownerOf(log, project),
    async secretsOf(project) {
      const variables = project ? await credentialsOf({ env, log }, project) : {};
      return new Secrets({ env, host: machine, variables });
    },
    store: (aggregate, content) => putBlob(log, aggregate, content),
    isOneOfSeveral: env.BLOOM_SEVERAL_HOSTS,
    savedWork: savedWorkIn(log),
    spares: new Spares(env.BLOOM_HOME),
  };
  await host.spares.clear();
  const running = together([
    ...(host.isOneOfSeveral ? [await announcePresence(log, host.id, 'git-worker')] : []),
    await serveHost(log, host.id, hostHandlers(host)),
    await runWorker(log, {
      queue: 'git',
      service: 'git-worker',
      host: host.id,
      concurrency: JOBS_AT_ONCE,
      drainMs,
      deadLetterAt: env.BLOOM_JOB_MAX_ATTEMPTS,
      disk: env,
      handlers: gitHandlers(host),
    }),
  ]);
  return {
    async stop() {
      // A request to GitHub, or a wait for its limits, does not end with the job that began it.
      const impatience = setTimeout(() => stopping.abort(), drainMs);
      await running.stop();
      clearTimeout(impatience);
    },
  };
}
