import { setTimeout as delay } from 'node:timers/promises';
import type { Attributes, Meter } from '@opentelemetry/api';
import { OTLPMetricExporter } from '@opentelemetry/exporter-metrics-otlp-proto';
import { PrometheusSerializer } from '@opentelemetry/exporter-prometheus';
import {
  AggregationTemporality,
  InstrumentType,
  MeterProvider,
  MetricReader,
  PeriodicExportingMetricReader,
} from '@opentelemetry/sdk-metrics';
import type { Logger } from 'pino';
import { GAUGES, type Measure, MEASURES, prometheusName } from '../metrics/catalogue.ts';
import { observers, recordWith, type Report } from '../metrics/recording.ts';
import { type Identity, resourceOf } from './resource.ts';

/** A scrape answers in time though NATS does not. */
const OBSERVE_MS = 2000;

/** The SDK would otherwise repeat a gauge's last value for ever, as if it were still known. */
const forgetGauges = (type: InstrumentType) =>
  type === InstrumentType.OBSERVABLE_GAUGE
    ? AggregationTemporality.DELTA
    : AggregationTemporality.CUMULATIVE;

class Scraped extends MetricReader {
  protected override async onShutdown() {}
  protected override async onForceFlush() {}
}

class Pushed extends OTLPMetricExporter {
  override selectAggregationTemporality(type: InstrumentType) {
    const gauge = type === InstrumentType.OBSERVABLE_GAUGE;
    return gauge ? forgetGauges(type) : super.selectAggregationTemporality(type);
  }
}

export interface Metrics {
  scrape(): Promise<string>;
  stop(): Promise<void>;
}

/** With `pushEveryMs`, they also go out by OTLP. */
export function openMetrics(identity: Identity, logger: Logger, pushEveryMs?: number): Metrics {
  const scraped = new Scraped({ aggregationTemporalitySelector: forgetGauges });
  const readers: MetricReader[] = [scraped];
  if (pushEveryMs) {
    const exporter = new Pushed();
    readers.push(
      new PeriodicExportingMetricReader({ exporter, exportIntervalMillis: pushEveryMs }),
    );
  }
  const provider = new MeterProvider({ resource: resourceOf(identity), readers });
  const meter = provider.getMeter('bloom', identity.version);
  const measures = new Map(
    Object.entries<Measure>(MEASURES).map(([name, it]) => [name, instrument(meter, name, it)]),
  );
  recordWith((name, value, labels) => measures.get(name)?.(value, defined(labels)));
  observeGauges(meter, logger);

  const serializer = new PrometheusSerializer('', false, undefined, false, true);
  return {
    async scrape() {
      const { resource, scopeMetrics } = (await scraped.collect()).resourceMetrics;
      const renamed = scopeMetrics.map(({ scope, metrics }) => ({
        scope,
        metrics: metrics.map(({ descriptor: about, ...data }) => ({
          ...data,
          descriptor: { ...about, name: prometheusName(about.name, about), unit: '' },
        })),
      }));
      return serializer.serialize({ resource, scopeMetrics: renamed });
    },
    stop() {
      recordWith(undefined);
      return provider.shutdown();
    },
  };
}

const defined = (labels: Attributes) =>
  Object.fromEntries(Object.entries(labels).filter(([, value]) => value !== undefined));

function instrument(meter: Meter, name: string, { kind, description, unit, buckets }: Measure) {
  const about = { description, unit };
  if (kind === 'histogram') {
    const advice = { explicitBucketBoundaries: [...(buckets ?? [])] };
    const histogram = meter.createHistogram(name, { ...about, advice });
    return (value: number, labels: Attributes) => histogram.record(value, labels);
  }
  const counter = meter.createCounter(name, about);
  return (value: number, labels: Attributes) => counter.add(value, labels);
}

function observeGauges(meter: Meter, logger: Logger): void {
  const gauges = new Map(
    Object.entries(GAUGES).map(([name, { description, unit }]) => [
      name,
      meter.createObservableGauge(name, { description, unit }),
    ]),
  );
  meter.addBatchObservableCallback(
    async (result) => {
      const report: Report = (name, value, labels) => {
        const gauge = gauges.get(name);
        if (gauge) result.observe(gauge, value, defined(labels));
      };
      const readings = [...observers].map(async (observer) => {
        try {
          await observer(report);
        } catch (err) {
          logger.debug({ err }, 'Could not read a gauge');
        }
      });
      await Promise.race([Promise.all(readings), delay(OBSERVE_MS, null, { ref: false })]);
    },
    [...gauges.values()],
  );
}
