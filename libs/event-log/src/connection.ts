import { EventEmitter } from 'node:events';
import { isNatsTooOld, type NatsAccess, natsHosts, OLDEST_NATS } from '@bloom/settings';
import {
  JetStreamApiError,
  type JetStreamClient,
  type JetStreamManager,
  jetstream,
  jetstreamManager,
} from '@nats-io/jetstream';
import { type KV, Kvm } from '@nats-io/kv';
import { type ObjectStore, Objm } from '@nats-io/obj';
import { connect, createInbox, type NatsConnection } from '@nats-io/transport-node';
import type { Logger } from 'pino';
import { type BucketName, type ObjectStoreName, ttlOf } from './buckets.ts';
import { dialling, inboxPrefixOf } from './dialling.ts';
import { throughElections } from './elections.ts';
import { PermanentError, persist } from './persist.ts';
import { createStreams } from './topology.ts';

const NOT_A_CLUSTER = 10074;

/** Only what is replicated has elections. */
const forStorage = (nats: NatsConnection, { replicas = 1 }: NatsAccess) =>
  replicas > 1 ? throughElections(nats) : nats;

/** A service's one connection to NATS. Everything else in this library takes it first. */
export class EventLog {
  readonly streams: JetStreamClient;
  readonly #buckets = new Map<string, Promise<KV>>();
  readonly #reconnects = new EventEmitter().setMaxListeners(0);
  #connected = true;

  constructor(
    readonly nats: NatsConnection,
    readonly manager: JetStreamManager,
    readonly objects: ObjectStore,
    readonly logger: Logger,
    private readonly access: NatsAccess,
  ) {
    this.streams = jetstream(forStorage(nats, access));
    void this.#watch();
  }

  get connected(): boolean {
    return this.#connected && !this.nats.isClosed();
  }

  /** How many servers keep each stream and bucket. A consumer has as many as its stream. */
  get replicas(): number {
    return this.access.replicas ?? 1;
  }

  /** A new subject that this connection may listen on. */
  inbox(): string {
    return createInbox(inboxPrefixOf(this.access));
  }

  /** A KV bucket, made on first use. */
  bucket(name: BucketName): Promise<KV> {
    let bucket = this.#buckets.get(name);
    if (!bucket) {
      // Direct gets may be answered by a replica that is behind.
      bucket = new Kvm(this.streams).create(name, {
        ttl: ttlOf(name),
        history: 1,
        allow_direct: false,
        replicas: this.replicas,
      });
      this.#buckets.set(name, bucket);
      bucket.catch(() => this.#buckets.delete(name));
    }
    return bucket;
  }

  /** A restarted server has forgotten every pull, so readers listen for this and ask again. */
  onReconnect(listener: () => void): () => void {
    this.#reconnects.on('reconnect', listener);
    return () => this.#reconnects.off('reconnect', listener);
  }

  async close(): Promise<void> {
    if (this.connected) await this.nats.flush().catch(() => undefined);
    await this.nats.close();
  }

  async #watch(): Promise<void> {
    for await (const { type } of this.nats.status()) {
      if (type !== 'disconnect' && type !== 'reconnect') continue;
      this.#connected = type === 'reconnect';
      this.logger.warn(this.#connected ? 'NATS is back' : 'NATS is away; waiting for it');
      if (this.#connected) this.#reconnects.emit('reconnect');
    }
  }
}

export interface ConnectOptions extends NatsAccess {
  name: string;
  logger: Logger;
  /** Gives up waiting for a server that is not there yet. */
  signal?: AbortSignal;
}

function refuseOldServer(nats: NatsConnection): void {
  const version = nats.info?.version;
  if (!version || !isNatsTooOld(version)) return;
  throw new PermanentError(
    `NATS at ${nats.getServer()} is version ${version}, and can lose acknowledged writes to a power cut. ` +
      `Run ${OLDEST_NATS} or later on the same store, with sync_interval: always. ` +
      'If an earlier Bloom started that server, run `bloom down` and `bloom up`.',
  );
}

/** Waits for the server, since services start in any order, and makes the streams. */
export async function connectLog(options: ConnectOptions): Promise<EventLog> {
  const { name, logger, signal, replicas = 1 } = options;
  const doing = `connect to NATS at ${natsHosts(options.url)}`;

  return persist({ logger, signal, doing }, async () => {
    const nats = await connect({ ...dialling(options), name });
    try {
      refuseOldServer(nats);
      const storage = forStorage(nats, options);
      const manager = await jetstreamManager(storage);
      await createStreams(manager, replicas);
      const objects = await new Objm(storage).create('blobs' satisfies ObjectStoreName, {
        replicas,
      });
      return new EventLog(nats, manager, objects, logger, options);
    } catch (error) {
      await nats.close();
      if (!(error instanceof JetStreamApiError && error.code === NOT_A_CLUSTER)) throw error;
      const remedy = 'Unset it, or point BLOOM_NATS_URL at a cluster.';
      throw new PermanentError(
        `BLOOM_STREAM_REPLICAS is ${replicas}, but NATS is one server. ${remedy}`,
      );
    }
  });
}
