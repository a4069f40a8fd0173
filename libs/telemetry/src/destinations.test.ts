import { readEnvironment } from '@bloom/settings';
import { expect, it } from 'vitest';
import { exportOf } from './destinations.ts';

const collector = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector:4318' };
const [on, off] = [{ on: true }, { on: false }];
const warned = (remedy) => ({ on: false, problem: expect.stringContaining(remedy) });

it.each([
  [{}, off, off],
  [collector, on, on],
  [{ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'https://traces/v1/traces' }, on, off],
  [{ ...collector, OTEL_METRICS_EXPORTER: 'none' }, on, off],
  [{ ...collector, OTEL_SDK_DISABLED: 'TRUE' }, off, off],
  [{ ...collector, OTEL_TRACES_EXPORTER: 'zipkin' }, warned('to otlp or none'), on],
  [{ ...collector, OTEL_EXPORTER_OTLP_METRICS_PROTOCOL: 'grpc' }, on, warned('http/protobuf')],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'collector:4318' }, warned('to a URL'), warned('to a URL')],
  [{ OTEL_TRACES_EXPORTER: 'otlp' }, warned('Set OTEL_EXPORTER_OTLP_ENDPOINT'), off],
])('with %j', (variables, traces, metrics) => {
  const env = readEnvironment(variables);
  expect([exportOf(env, 'TRACES'), exportOf(env, 'METRICS')]).toEqual([traces, metrics]);
});
