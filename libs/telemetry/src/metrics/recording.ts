import type { Attributes } from '@opentelemetry/api';
import type { GaugeName, Labels, MeasureName } from './catalogue.ts';

export type Recorder = (name: MeasureName, value: number, labels: Attributes) => void;
export type Report = <Name extends GaugeName>(
  name: Name,
  value: number,
  labels: Labels<Name>,
) => void;
export type Observer = (report: Report) => void | Promise<void>;

export const observers = new Set<Observer>();
let recorder: Recorder | undefined;

export function recordWith(next: Recorder | undefined): void {
  recorder = next;
}

/** Does nothing while metrics are off. */
export function record<Name extends MeasureName>(name: Name, value: number, labels: Labels<Name>) {
  recorder?.(name, value, labels);
}

/** Calls `observer` at each scrape or export, until the function given back is called. */
export function observe(observer: Observer): () => void {
  observers.add(observer);
  return () => void observers.delete(observer);
}
