import { port } from '@bloom/contracts';
import { z } from 'zod';

const text = z.string().trim().optional();

export const telemetryVariables = {
  BLOOM_OPERATIONS_PORT: port.optional(),
  BLOOM_OPERATIONS_HOST: text,

  // Other programs read these too, so a value that Bloom cannot use is a warning, not a refusal.
  OTEL_SDK_DISABLED: text,
  OTEL_EXPORTER_OTLP_ENDPOINT: text,
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: text,
  OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: text,
  OTEL_EXPORTER_OTLP_PROTOCOL: text,
  OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: text,
  OTEL_EXPORTER_OTLP_METRICS_PROTOCOL: text,
  OTEL_TRACES_EXPORTER: text,
  OTEL_METRICS_EXPORTER: text,
  OTEL_METRIC_EXPORT_INTERVAL: text,
};
