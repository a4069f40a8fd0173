export interface Metric {
  description: string;
  unit: string;
  /** No label holds an id or free text, so the series do not grow with use. */
  labels: readonly string[];
}

/** Counted by the process that did the work, so replicas add up. */
export interface Measure extends Metric {
  kind: 'counter' | 'histogram';
  buckets?: readonly number[];
}

const QUICK = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];
const SLOW = [0.025, 0.1, 0.5, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600];
const GEN_AI = ['gen_ai.operation.name', 'gen_ai.provider.name', 'gen_ai.request.model'] as const;

export const MEASURES = {
  'bloom.step.duration': {
    kind: 'histogram',
    description: "Time from a command's arrival in INBOX to its decision",
    unit: 's',
    labels: ['outcome'],
    buckets: QUICK,
  },
  'bloom.job.wait': {
    kind: 'histogram',
    description: 'Time from when a job was due to its first run',
    unit: 's',
    labels: ['queue'],
    buckets: SLOW,
  },
  'bloom.job.duration': {
    kind: 'histogram',
    description: 'Time of one run of a job',
    unit: 's',
    labels: ['queue', 'type', 'outcome'],
    buckets: SLOW,
  },
  'bloom.tokens': {
    kind: 'counter',
    description: 'Tokens that the log records as used',
    unit: '{token}',
    labels: ['provider', 'model', 'type'],
  },
  'bloom.spend.usd': {
    kind: 'counter',
    description: 'Dollars that the log records as spent',
    unit: '{USD}',
    labels: ['provider', 'model'],
  },
  'gen_ai.client.operation.duration': {
    kind: 'histogram',
    description: "Time of a model's call or an agent's turn",
    unit: 's',
    labels: [...GEN_AI, 'error.type'],
    buckets: SLOW,
  },
  'gen_ai.client.token.usage': {
    kind: 'histogram',
    description: "Tokens of a model's call or an agent's turn",
    unit: '{token}',
    labels: [...GEN_AI, 'gen_ai.token.type'],
    buckets: Array.from({ length: 14 }, (_, power) => 4 ** power),
  },
  'http.server.request.duration': {
    kind: 'histogram',
    description: 'Time to answer a request, streams aside',
    unit: 's',
    labels: ['bloom.service', 'http.request.method', 'http.route', 'http.response.status_code'],
    buckets: QUICK,
  },
} as const satisfies Record<string, Measure>;

/** Read when they are asked for, and left out when they cannot be. */
export const GAUGES = {
  'bloom.ready': {
    description: '1 while the service is ready, otherwise 0',
    unit: '{service}',
    labels: ['bloom.service'],
  },
  'bloom.agents.working': {
    description: 'Agents at work on this runner',
    unit: '{agent}',
    labels: [],
  },
  'bloom.agents.slots': {
    description: 'Agents that this runner may have at work',
    unit: '{agent}',
    labels: [],
  },
  'bloom.projection.lag': {
    description: 'Commits that this projection has yet to apply',
    unit: '{commit}',
    labels: [],
  },

  // Every orchestrator reports the same of these, so take their `max`.
  'bloom.consumer.lag': {
    description: 'Messages that no process has taken yet',
    unit: '{message}',
    labels: ['stream', 'consumer'],
  },
  'bloom.consumer.unacknowledged': {
    description: 'Messages that are under way, or wait for their time',
    unit: '{message}',
    labels: ['stream', 'consumer'],
  },
  'bloom.dead_letters': {
    description: 'Dead letters that are kept',
    unit: '{message}',
    labels: [],
  },
  'bloom.stream.size': {
    description: 'The size of a stream',
    unit: 'By',
    labels: ['stream'],
  },
} as const satisfies Record<string, Metric>;

export type MeasureName = keyof typeof MEASURES;
export type GaugeName = keyof typeof GAUGES;

type Metrics = typeof MEASURES & typeof GAUGES;
export type Labels<Name extends keyof Metrics> = Record<
  Metrics[Name]['labels'][number],
  string | number | undefined
>;

const UNITS: Record<string, string> = { s: '_seconds', By: '_bytes' };

/** As OTLP's names are translated, so that one rule serves a scrape and a push alike. */
export const prometheusName = (name: string, { unit, kind }: { unit: string; kind?: string }) =>
  `${name.replaceAll('.', '_')}${UNITS[unit] ?? ''}${kind === 'counter' ? '_total' : ''}`;
