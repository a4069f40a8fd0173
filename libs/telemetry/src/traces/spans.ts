import { JobFailure } from '@bloom/contracts';
import type { Attributes } from '@opentelemetry/api';
import type { Origin } from './origin.ts';
import { currentOrigin, within } from './scope.ts';

export interface SpanOptions {
  kind?: 'internal' | 'server' | 'client' | 'producer' | 'consumer';
  /** Its parent, and what it is about. Unset, the work that is under way. */
  from?: Origin;
  /** Other work that led to this, and is not its parent. */
  links?: readonly Origin[];
  /** Records nothing unless `from` has a trace. */
  onlyAsChild?: boolean;
  /** Names, ids and numbers only. A span holds no words of a person, a model or an error. */
  attributes?: Attributes;
}

export interface Span {
  /** For the work that follows from it. */
  readonly origin: Origin;
  set(attributes: Attributes): void;
  link(origin: Origin): void;
  /** `type` is one of a few fixed words. */
  fail(type: string): void;
  end(): void;
}

export type Tracer = (name: string, options: SpanOptions & { from: Origin }) => Span;

let tracer: Tracer | undefined;

export function traceWith(next: Tracer | undefined): void {
  tracer = next;
}

export const isTracing = () => tracer !== undefined;

const nothing = () => {};

/** With tracing off it only hands its origin on, so a trace crosses a service that exports none. */
export function startSpan(name: string, options: SpanOptions = {}): Span {
  const { from = currentOrigin(), onlyAsChild } = options;
  if (tracer && (from.traceparent || !onlyAsChild)) return tracer(name, { ...options, from });
  return { origin: from, set: nothing, link: nothing, fail: nothing, end: nothing };
}

export function errorType(error: unknown): string {
  if (error instanceof JobFailure) return error.failure.kind;
  return error instanceof Error ? error.name : '_OTHER';
}

/** Runs `work` as a span. What it logs and sends carries the span's ids. */
export async function traced<T>(
  name: string,
  options: SpanOptions & { signal?: AbortSignal },
  work: (span: Span) => Promise<T>,
): Promise<T> {
  const span = startSpan(name, options);
  try {
    return await within(span.origin, () => work(span));
  } catch (error) {
    if (options.signal?.aborted) span.set({ 'bloom.stopped': true });
    else span.fail(errorType(error));
    throw error;
  } finally {
    span.end();
  }
}
