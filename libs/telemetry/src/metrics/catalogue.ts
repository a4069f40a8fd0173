export interface Metric {
  description: string;
  unit: string;
  /** No label holds an id or free text, so the series do not grow with use. */
  labels: readonly string[];
}

/** Counted by the process that did the work, so replicas add up. */
export interface Measure extends Metric {
  kind: 'counter' | 'level' | 'histogram';
  buckets?: readonly number[];
}

const QUICK = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

export const MEASURES = {
  'http.server.request.duration': {
    kind: 'histogram',
    description: 'Time to answer a request',
    unit: 's',
    labels: ['http.request.method', 'http.route', 'http.response.status_code'],
    buckets: QUICK,
  },
} as const satisfies Record<string, Measure>;

/** Read when they are asked for. */
export const GAUGES = {
  'bloom.ready': {
    description: '1 while the service is ready, otherwise 0',
    unit: '{service}',
    labels: ['bloom.service'],
  },
} as const satisfies Record<string, Metric>;

export type MeasureName = keyof typeof MEASURES;
export type GaugeName = keyof typeof GAUGES;

type Metrics = typeof MEASURES & typeof GAUGES;
export type Labels<Name extends keyof Metrics> = Record<
  Metrics[Name]['labels'][number],
  string | number | undefined
>;

/** As the collector spells it, so that one rule serves a scrape and OTLP alike. */
export function prometheusName(name: string, { unit, kind }: { unit: string; kind?: string }) {
  const suffix = `${unit === 's' ? '_seconds' : ''}${kind === 'counter' ? '_total' : ''}`;
  return name.replaceAll('.', '_') + suffix;
}
