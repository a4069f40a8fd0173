import { port } from '@bloom/contracts';
import { z } from 'zod';

const text = z.string().trim().optional();

export const telemetryVariables = {
  /** A port for `/healthz`, `/readyz` and `/metrics`, which asks for no token. 0 picks a free one. */
  BLOOM_OPERATIONS_PORT: port.optional(),
  /** The address of that port. The default is `BLOOM_HOST`. */
  BLOOM_OPERATIONS_HOST: text,

  // Other programs read these too, so a value that Bloom cannot use is a warning, not a refusal.
  /** `true` sends no telemetry at all. Scrapes still work. */
  OTEL_SDK_DISABLED: text,
  /** The HTTP address of an OpenTelemetry collector, for traces and metrics. */
  OTEL_EXPORTER_OTLP_ENDPOINT: text,
  /** A whole URL for traces alone. */
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: text,
  /** A whole URL for metrics alone. */
  OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: text,
  /** Bloom speaks only `http/protobuf`. */
  OTEL_EXPORTER_OTLP_PROTOCOL: text,
  /** The same, for traces. */
  OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: text,
  /** The same, for metrics. */
  OTEL_EXPORTER_OTLP_METRICS_PROTOCOL: text,
  /** `none` sends no traces. */
  OTEL_TRACES_EXPORTER: text,
  /** `none` sends no metrics. */
  OTEL_METRICS_EXPORTER: text,
  /** Milliseconds between pushes of metrics. The default is 60000. */
  OTEL_METRIC_EXPORT_INTERVAL: text,
};
