export { GAUGES, MEASURES, prometheusName } from './metrics/catalogue.ts';
export { observe, record } from './metrics/recording.ts';
export { type Operations, PROMETHEUS_TEXT, serveOperations } from './operations.ts';
export { scrape, startTelemetry } from './start.ts';
