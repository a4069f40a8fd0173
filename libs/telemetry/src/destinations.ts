import type { Environment } from '@bloom/settings';
import { z } from 'zod';

const PROTOCOL = 'http/protobuf';
const HttpUrl = z.url({ protocol: /^https?$/ });

/** Whether a signal goes out by OTLP and, where it was asked for and cannot, why not. */
export function exportOf(
  env: Environment,
  signal: 'TRACES' | 'METRICS',
): { on: boolean; problem?: string } {
  const own = `OTEL_EXPORTER_OTLP_${signal}_ENDPOINT` as const;
  const variable = env[own] ? own : 'OTEL_EXPORTER_OTLP_ENDPOINT';
  const exporters = env[`OTEL_${signal}_EXPORTER`]?.toLowerCase().split(/\s*,\s*/);
  const disabled = env.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || exporters?.includes('none');
  if (disabled || (!env[variable] && !exporters)) return { on: false };

  const off = (why: string) => ({
    on: false,
    problem: `No ${signal.toLowerCase()} are exported. ${why}`,
  });
  if (exporters && !exporters.includes('otlp')) {
    return off(`Set OTEL_${signal}_EXPORTER to otlp or none.`);
  }
  if (!HttpUrl.safeParse(env[variable]).success) {
    return off(`Set ${variable} to a URL, such as http://collector:4318.`);
  }
  const protocol = env[`OTEL_EXPORTER_OTLP_${signal}_PROTOCOL`] ?? env.OTEL_EXPORTER_OTLP_PROTOCOL;
  if (protocol && protocol !== PROTOCOL) {
    return off(
      `Set OTEL_EXPORTER_OTLP_PROTOCOL to ${PROTOCOL}, and use the collector's HTTP port.`,
    );
  }
  return { on: true };
}

export const pushIntervalMs = (env: Environment) =>
  z.coerce
    .number()
    .int()
    .positive()
    .max(86_400_000)
    .catch(60_000)
    .parse(env.OTEL_METRIC_EXPORT_INTERVAL);
