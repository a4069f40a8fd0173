import { z } from 'zod';
import type { EventLog } from './connection.ts';
import { persist } from './persist.ts';

const Address = z.object({ url: z.string(), secret: z.string().optional() });
export type Address = z.infer<typeof Address>;

type Listed = 'ingress' | 'projection';

/** Says where a service listens, since a port may be picked only as it starts. */
export async function publishAddress(log: EventLog, service: Listed, address: Address) {
  await persist({ logger: log.logger, doing: 'publish an address' }, async () =>
    (await log.bucket('directory')).put(service, JSON.stringify(address)),
  );
}

export async function findAddress(log: EventLog, service: Listed): Promise<Address | null> {
  const entry = await (await log.bucket('directory')).get(service);
  return entry?.operation === 'PUT' ? Address.parse(entry.json()) : null;
}
