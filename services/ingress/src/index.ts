import { drainMsOf, offerAddress, type Running, type ServiceContext } from '@bloom/event-log';
import { addressForServices, closeServer, listen } from '@bloom/http';
import { Projection } from './projection.ts';
import { publicServer } from './server.ts';

/** Time for a write under way to be decided. One that is cut is safe to send again. */
const GRACE_MS = 2000;

export async function start(context: ServiceContext): Promise<Running & { url: string }> {
  const { env, log } = context;
  const projection = new Projection(log);
  const app = await publicServer(context, projection);

  let offer: Running | undefined;

  async function stop(): Promise<void> {
    await offer?.stop();
    projection.drain();
    await closeServer(app, drainMsOf(env, GRACE_MS));
    projection.close();
  }

  try {
    const url = await listen(app, env.BLOOM_HOST, env.BLOOM_PORT);
    const inside = env.BLOOM_INGRESS_URL?.replace(/\/+$/, '') ?? addressForServices(context, app);
    offer = await offerAddress(log, 'ingress', () => ({ url: inside, ready: true }));
    return { url, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
