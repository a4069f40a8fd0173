export const SERVICE_NAMES = [
  'ingress',
  'orchestrator',
  'agent-runner',
  'git-worker',
  'notifier',
  'projection',
] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

export interface BucketUse {
  /** These may also read and purge it. Each service's NATS permissions are made from these lists. */
  writers: readonly ServiceName[];
  readers?: readonly ServiceName[];
  /** False for a cache, or for what is true only now. */
  backedUp: boolean;
  /** An entry goes this long after its last write. Unset, it stays. */
  ttlMs?: number;
}

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

const WORKERS = ['orchestrator', 'agent-runner', 'git-worker'] as const;
const HOSTS = ['agent-runner', 'git-worker'] as const;
const CHAT = ['ingress', 'notifier'] as const;

const kv = {
  // Deciding, and jobs.
  // agent-runner reads the earlier projects of a repo, for their checks.
  snapshots: { writers: ['orchestrator'], readers: [...CHAT, 'agent-runner'], backedUp: false },
  outcomes: { writers: ['orchestrator'], backedUp: true, ttlMs: 7 * DAY_MS },
  clock: { writers: ['orchestrator'], readers: ['projection'], backedUp: true },
  claims: { writers: WORKERS, backedUp: true, ttlMs: 7 * DAY_MS },
  probes: { writers: WORKERS, backedUp: false, ttlMs: HOUR_MS },
  // As long as an aggregate remembers the keys that it has handled.
  traces: { writers: ['orchestrator'], backedUp: false, ttlMs: 7 * DAY_MS },
  idempotency: { writers: ['ingress'], backedUp: true, ttlMs: 7 * DAY_MS },

  // Hosts. The orchestrator writes `correlations` and `credentials` only to purge a deleted project.
  hosts: { writers: HOSTS, readers: ['orchestrator'], backedUp: true },
  'saved-work': { writers: ['git-worker'], backedUp: true },
  verified: { writers: ['agent-runner'], backedUp: false, ttlMs: 30 * DAY_MS },
  // Far longer than any job is repeated for, and it leaves nothing of a deleted project for good.
  renders: { writers: ['agent-runner'], backedUp: false, ttlMs: 30 * DAY_MS },
  correlations: { writers: ['agent-runner', 'orchestrator'], backedUp: true },

  // Access.
  credentials: { writers: ['ingress', 'orchestrator'], readers: HOSTS, backedUp: true },
  tokens: { writers: ['ingress', 'agent-runner'], backedUp: true },
  accounts: { writers: ['ingress'], readers: ['notifier'], backedUp: true },
  'account-index': { writers: ['ingress'], backedUp: true },
  'quick-prompts': { writers: ['ingress'], backedUp: true },
  // A restore would sign in again whoever has signed out since.
  sessions: { writers: ['ingress'], backedUp: false, ttlMs: 30 * DAY_MS },
  'sign-ins': { writers: ['ingress'], backedUp: false, ttlMs: 15 * MINUTE_MS },
  'sign-in-links': { writers: ['ingress'], backedUp: false, ttlMs: 10 * MINUTE_MS },
  'mcp-starts': { writers: ['ingress'], backedUp: false, ttlMs: 15 * MINUTE_MS },

  // Chat.
  'chat-links': { writers: ['ingress'], readers: ['notifier'], backedUp: true },
  'link-codes': { writers: ['ingress'], backedUp: false, ttlMs: 10 * MINUTE_MS },
  'link-guesses': { writers: ['ingress'], backedUp: false, ttlMs: HOUR_MS },
  'chat-inbox': { writers: ['ingress'], backedUp: true, ttlMs: 7 * DAY_MS },
  'chat-outbox': { writers: CHAT, backedUp: true, ttlMs: 7 * DAY_MS },
  'chat-receipts': {
    writers: ['notifier'],
    readers: ['ingress'],
    backedUp: true,
    ttlMs: 365 * DAY_MS,
  },
  'chat-cursor': { writers: ['notifier'], backedUp: true },
  'chat-leases': { writers: CHAT, backedUp: false, ttlMs: 6000 },
} satisfies Record<string, BucketUse>;

const objects = {
  // Whoever sends a message may find it too large to send inline.
  blobs: { writers: [...CHAT, ...WORKERS], readers: ['projection'], backedUp: true },
} satisfies Record<string, BucketUse>;

export type BucketName = keyof typeof kv;
export type ObjectStoreName = keyof typeof objects;

/** Every KV bucket. One that is not here cannot be opened. */
export const BUCKETS: Readonly<Record<BucketName, BucketUse>> = kv;
export const OBJECT_STORES: Readonly<Record<ObjectStoreName, BucketUse>> = objects;

/** How long a bucket keeps an entry, or 0 for ever. */
export const ttlOf = (name: BucketName) => BUCKETS[name].ttlMs ?? 0;
