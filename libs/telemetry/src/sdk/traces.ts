import { ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { idsOf, type Origin } from '../traces/origin.ts';
import { traceWith } from '../traces/spans.ts';
import { type Identity, resourceOf } from './resource.ts';

const KINDS = {
  internal: SpanKind.INTERNAL,
  server: SpanKind.SERVER,
  client: SpanKind.CLIENT,
  producer: SpanKind.PRODUCER,
  consumer: SpanKind.CONSUMER,
};

const linksTo = ({ traceparent }: Origin) => (traceparent ? [{ context: idsOf(traceparent) }] : []);

/** Never the global provider, which a model's SDK could find and fill with prompts. */
export function openTraces(identity: Identity) {
  const provider = new BasicTracerProvider({
    resource: resourceOf(identity),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  const tracer = provider.getTracer('bloom', identity.version);

  traceWith((name, { kind = 'internal', from, links = [], attributes }) => {
    const parent = from.traceparent
      ? trace.setSpanContext(ROOT_CONTEXT, { ...idsOf(from.traceparent), isRemote: true })
      : ROOT_CONTEXT;
    const about = { 'bloom.project.id': from.project, 'bloom.task.id': from.task, ...attributes };
    const options = { kind: KINDS[kind], links: links.flatMap(linksTo), attributes: about };
    const span = tracer.startSpan(name, options, parent);
    const { traceId, spanId, traceFlags } = span.spanContext();
    const flags = traceFlags.toString(16).padStart(2, '0');
    return {
      origin: { ...from, traceparent: `00-${traceId}-${spanId}-${flags}` },
      set: (more) => void span.setAttributes(more),
      link: (origin) => void span.addLinks(linksTo(origin)),
      fail(type) {
        span.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR });
      },
      end: () => span.end(),
    };
  });

  return {
    stop() {
      traceWith(undefined);
      return provider.shutdown();
    },
  };
}
