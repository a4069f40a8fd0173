import { type Environment, readEnvironment } from '@bloom/settings';
import { findServer, readServerFile, type ServerFile } from '../running/server-file.ts';
import { tell } from '../terminal/output.ts';
import { Client } from './client.ts';

export function localClient(home: string, server: ServerFile): Client {
  let last = server;
  return new Client(() => (last = readServerFile(home) ?? last));
}

/** The Bloom at `BLOOM_URL`, or the one that runs in `BLOOM_HOME`. It starts nothing. */
export function connectIfRunning(env = readEnvironment()): Client | null {
  const url = env.BLOOM_URL;
  if (url) return new Client(() => ({ url, token: env.BLOOM_TOKEN }), true);
  const server = findServer(env.BLOOM_HOME);
  return server && localClient(env.BLOOM_HOME, server);
}

/** As `connectIfRunning`, but starts Bloom in the background when none runs. */
export async function connect(env: Environment = readEnvironment()): Promise<Client> {
  const running = connectIfRunning(env);
  if (running) return running;
  const { startOnDemand } = await import('../running/background.ts');
  tell('Starting Bloom in the background; `bloom down` stops it.');
  return localClient(env.BLOOM_HOME, await startOnDemand(env));
}
