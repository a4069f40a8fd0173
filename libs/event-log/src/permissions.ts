import type { HostRequest, Queue } from '@bloom/contracts';
import { type BucketUse, BUCKETS, OBJECT_STORES, type ServiceName } from './buckets.ts';
import { ANY_HOST, type Stream, streams, subjects } from './topology.ts';

type Services = readonly ServiceName[];

export interface Permissions {
  publish: { allow: string[]; deny: string[] };
  subscribe: { allow: string[] };
}

const HOSTS: Services = ['agent-runner', 'git-worker'];
const WORKERS: Services = ['orchestrator', ...HOSTS];

/** The orchestrator keeps every stream, so it may read, trim and resize them all besides. */
const STREAMS: Record<Stream, { writers: Services; readers: Services }> = {
  INBOX: { writers: ['ingress', ...WORKERS], readers: [] },
  LOG: { writers: ['orchestrator'], readers: ['ingress', ...HOSTS, 'notifier', 'projection'] },
  JOBS: { writers: ['orchestrator'], readers: [] },
  TRANSCRIPT: { writers: ['agent-runner'], readers: ['projection'] },
  DEAD: { writers: WORKERS, readers: [] },
};

const WORKED_BY: Record<Queue, ServiceName> = {
  model: 'agent-runner',
  turn: 'agent-runner',
  check: 'agent-runner',
  host: 'agent-runner',
  surface: 'agent-runner',
  git: 'git-worker',
  clock: 'orchestrator',
};

interface Topic {
  subject: string;
  senders: Services;
  listeners: Services;
}

/** Subjects that no stream holds. Both ends of a request may publish to the other's inbox. */
const REQUESTS: Topic[] = [
  { subject: subjects.host('*', '*'), senders: ['ingress', 'agent-runner'], listeners: HOSTS },
  { subject: subjects.host(ANY_HOST, '*'), senders: ['ingress'], listeners: ['orchestrator'] },
  {
    subject: subjects.host('*', 'Blame' satisfies HostRequest),
    senders: ['projection'],
    listeners: ['git-worker'],
  },
  ...(['ReadReasons', 'ReadTask'] satisfies HostRequest[]).map((request): Topic => ({
    subject: subjects.host(ANY_HOST, request),
    senders: ['agent-runner'],
    listeners: ['projection'],
  })),
  { subject: subjects.directory('ingress'), senders: ['agent-runner'], listeners: ['ingress'] },
  {
    subject: subjects.directory('projection'),
    senders: ['ingress', 'projection'],
    listeners: ['projection'],
  },
];
const ANNOUNCEMENTS: Topic[] = [
  { subject: subjects.cancel('*'), senders: WORKERS, listeners: WORKERS },
  { subject: subjects.accessLost, senders: ['ingress'], listeners: ['ingress'] },
  { subject: subjects.cancelCall('*'), senders: ['ingress'], listeners: ['ingress'] },
];

const inboxOf = (service: ServiceName) => `_INBOX_${service}.>`;
const api = (calls: string[], rest: string) => calls.map((call) => `$JS.API.${call}.${rest}`);

/** Newer servers may put a domain and an account before the stream's name. */
const replies = (kind: 'ACK' | 'FC', stream: string, consumer: string) =>
  ['', '_.*.'].map((prefix) => `$JS.${kind}.${prefix}${stream}.${consumer}.>`);

/** Services start in any order, so whoever comes first makes a stream. */
const opening = (stream: string) => api(['STREAM.INFO', 'STREAM.CREATE'], stream);

const consuming = (stream: string, consumer: string) => [
  ...api(['CONSUMER.CREATE'], `${stream}.${consumer}.>`),
  ...api(['CONSUMER.CREATE', 'CONSUMER.MSG.NEXT', 'CONSUMER.DELETE'], `${stream}.${consumer}`),
];

const reading = (stream: string) => [
  ...api(['STREAM.MSG.GET'], stream),
  ...api(['CONSUMER.INFO'], `${stream}.*`),
  ...consuming(stream, '*'),
  ...replies('FC', stream, '*'),
];

function forStreams(service: ServiceName): string[] {
  return (Object.keys(STREAMS) as Stream[]).flatMap((stream) => [
    ...opening(stream),
    ...(STREAMS[stream].writers.includes(service) ? [streams[stream]] : []),
    ...(STREAMS[stream].readers.includes(service) ? reading(stream) : []),
    ...(service === 'orchestrator'
      ? [
          ...reading(stream),
          ...api(['STREAM.PURGE', 'STREAM.MSG.DELETE', 'CONSUMER.LIST'], stream),
          ...replies('ACK', stream, '*'),
        ]
      : []),
  ]);
}

function forStores(service: ServiceName): string[] {
  const store = (stream: string, subject: string, { writers, readers = [] }: BucketUse) => [
    ...([...writers, ...readers].includes(service) ? [...opening(stream), ...reading(stream)] : []),
    ...(writers.includes(service) ? [subject, ...api(['STREAM.PURGE'], stream)] : []),
  ];
  return [
    ...Object.entries(BUCKETS).flatMap(([name, use]) => store(`KV_${name}`, `$KV.${name}.>`, use)),
    ...Object.entries(OBJECT_STORES).flatMap(([name, use]) =>
      store(`OBJ_${name}`, `$O.${name}.>`, use),
    ),
  ];
}

const taking = (consumer: string) => [
  ...api(['CONSUMER.MSG.NEXT'], `JOBS.${consumer}`),
  ...replies('ACK', 'JOBS', consumer),
];

/** A host's consumers bear its name, and a wildcard stands only for a whole word. */
function forQueues(service: ServiceName): Permissions['publish'] {
  const onHost = HOSTS.includes(service);
  const allow = [];
  const deny = [];
  for (const queue of Object.keys(WORKED_BY) as Queue[]) {
    const shared = `${queue}-${ANY_HOST}`;
    const own = onHost ? '*' : shared;
    if (WORKED_BY[queue] === service) {
      allow.push(...api(['CONSUMER.CREATE'], `JOBS.${own}.${subjects.jobs(queue, '*')}`));
      allow.push(...api(['CONSUMER.INFO'], `JOBS.${own}`), ...taking(own));
    } else if (onHost)
      deny.push(...api(['CONSUMER.CREATE'], `JOBS.${shared}.>`), ...taking(shared));
  }
  return { allow, deny };
}

function forInboxes(service: ServiceName): string[] {
  const partners = REQUESTS.flatMap(({ senders, listeners }) => [
    ...(senders.includes(service) ? listeners : []),
    ...(listeners.includes(service) ? senders : []),
  ]);
  // The orchestrator answers whoever waits for the outcome of a command.
  const waiting = service === 'orchestrator' ? STREAMS.INBOX.writers : [];
  return [...partners, ...waiting].map(inboxOf);
}

/** All that a service's NATS user may do. */
export function permissionsOf(service: ServiceName): Permissions {
  const topics = (role: 'senders' | 'listeners') =>
    [...REQUESTS, ...ANNOUNCEMENTS]
      .filter((topic) => topic[role].includes(service))
      .map(({ subject }) => subject);
  const queues = forQueues(service);
  const keeper = service === 'orchestrator';
  const allow = [
    '$JS.API.INFO',
    '$JS.API.STREAM.NAMES',
    ...(keeper ? ['$JS.API.STREAM.LIST', ...api(['STREAM.INFO', 'STREAM.UPDATE'], '*')] : []),
    ...forStreams(service),
    ...forStores(service),
    ...queues.allow,
    ...topics('senders'),
    ...forInboxes(service),
  ];
  // Readers of LOG make consumers of their own, and must leave the relay's alone.
  const deny = keeper ? [] : [...consuming('LOG', 'relay'), ...queues.deny];
  return {
    publish: { allow: [...new Set(allow)], deny },
    subscribe: { allow: [inboxOf(service), ...topics('listeners')] },
  };
}
