import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';

const isServer = (url: string) =>
  URL.canParse(url) && /^(nats|tls):$/.test(new URL(url).protocol) && new URL(url).host !== '';

/** Splits only before a scheme, since a password in a URL may hold a comma. */
export const natsServers = (list: string) =>
  list
    .replace(/[\s,]+$/, '')
    .split(/\s*,\s*(?=\w+:\/\/)/)
    .map((url) => url.trim());

/** The servers without their credentials, for a message. */
export const natsHosts = (list: string) =>
  natsServers(list)
    .map((url) => new URL(url).host)
    .join(', ');

const file = z
  .string()
  .transform((path) => resolve(path))
  .refine(existsSync, 'There is no such file')
  .optional();

export const natsVariables = {
  /**
   * Your own NATS server as `nats://host:port`, or a cluster's with commas between. `tls://` refuses
   * to talk without TLS.
   */
  BLOOM_NATS_URL: z
    .string()
    .refine(
      (list) => natsServers(list).every((url) => isServer(url) && !new URL(url).host.includes(',')),
      'Use nats://host:port or tls://host:port, with commas between several',
    )
    .optional(),
  /** The `nats-server` program for Bloom to run. If it is set, Bloom tries no other. */
  BLOOM_NATS_SERVER: z.string().optional(),
  /**
   * The service's NATS user. Replies to it come under `_INBOX_<user>`, so that NATS can keep them
   * from other users.
   */
  BLOOM_NATS_USER: z
    .string()
    .regex(/^[\w-]+$/, 'Use letters, digits, hyphens and underscores')
    .optional(),
  /** That user's password. Credentials may stand in the URL instead. */
  BLOOM_NATS_PASSWORD: z.string().trim().optional(),
  /** The authority that signed the servers' certificates, as PEM. It turns TLS on. */
  BLOOM_NATS_CA_FILE: file,
  /** The service's own certificate, where the servers ask for one. */
  BLOOM_NATS_CERT_FILE: file,
  /** That certificate's key. */
  BLOOM_NATS_KEY_FILE: file,
  /**
   * How many NATS servers keep each stream, up to 5. Give every service the same value. Bloom never
   * lowers it.
   */
  BLOOM_STREAM_REPLICAS: z.coerce
    .number('Give a whole number from 1 to 5')
    .int()
    .min(1)
    .max(5)
    .default(1),
};

/** How to reach NATS, and how many copies it is to keep of what is stored. */
export interface NatsAccess {
  /** One server, or a cluster's with commas between. It may hold `user:password@` or `token@`. */
  url: string;
  user?: string;
  password?: string;
  tls?: { caFile?: string; certFile?: string; keyFile?: string };
  replicas?: number;
}

/** The settings are for the server at `BLOOM_NATS_URL`. One that Bloom runs has all in its `url`. */
export function natsAccess(
  env: z.infer<z.ZodObject<typeof natsVariables>>,
  url: string,
): NatsAccess {
  if (url !== env.BLOOM_NATS_URL) return { url };
  const tls = {
    caFile: env.BLOOM_NATS_CA_FILE,
    certFile: env.BLOOM_NATS_CERT_FILE,
    keyFile: env.BLOOM_NATS_KEY_FILE,
  };
  return {
    url,
    user: env.BLOOM_NATS_USER,
    password: env.BLOOM_NATS_PASSWORD,
    tls: Object.values(tls).some(Boolean) ? tls : undefined,
    replicas: env.BLOOM_STREAM_REPLICAS,
  };
}
