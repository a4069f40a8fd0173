import { publishAddress, type Running, type ServiceContext } from '@bloom/event-log';
import { addressForServices, closeServer, listen } from '@bloom/http';
import { Projection } from './projection.ts';
import { publicServer } from './server.ts';

/** Time for a write under way to be decided. One that is cut is safe to send again. */
const GRACE_MS = 2000;

export async function start(context: ServiceContext): Promise<Running & { url: string }> {
  const { env, log } = context;
  const projection = new Projection(log);
  const app = await publicServer(context, projection);

  async function stop(): Promise<void> {
    projection.close();
    await closeServer(app, GRACE_MS);
  }

  try {
    const url = await listen(app, env.BLOOM_HOST, env.BLOOM_PORT);
    await publishAddress(log, 'ingress', { url: addressForServices(context, app) });
    return { url, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
