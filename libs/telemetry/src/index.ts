export { GAUGES, MEASURES, prometheusName } from './metrics/catalogue.ts';
export { boundedLabel } from './metrics/bounded-label.ts';
export { observe, record } from './metrics/recording.ts';
export { type Operations, PROMETHEUS_TEXT, serveOperations } from './operations.ts';
export { scrape, startTelemetry } from './start.ts';
export { type GenAiCall, tracedGenAi } from './traces/gen-ai.ts';
export { headersOf, inOneTrace, Origin, originIn } from './traces/origin.ts';
export { currentOrigin, logFields, within } from './traces/scope.ts';
export { isTracing, type Span, startSpan, traced } from './traces/spans.ts';
