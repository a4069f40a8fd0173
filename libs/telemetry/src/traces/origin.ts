import { z } from 'zod';

const TRACEPARENT = /^00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}$/;
const LONGEST_ID = 200;

/** Where a piece of work comes from, and what it is about. It travels with every message. */
export const Origin = z.object({
  /** As W3C Trace Context spells it. */
  traceparent: z.string().regex(TRACEPARENT).optional(),
  project: z.string().optional(),
  task: z.string().optional(),
});
export type Origin = z.infer<typeof Origin>;

export function idsOf(traceparent: string) {
  const [, traceId = '', spanId = '', flags = ''] = traceparent.split('-');
  return { traceId, spanId, traceFlags: parseInt(flags, 16) };
}

export const inOneTrace = (a: Origin, b: Origin) =>
  a.traceparent?.slice(0, 35) === b.traceparent?.slice(0, 35);

export function headersOf({ traceparent, project, task }: Origin): Record<string, string> {
  const about = new URLSearchParams();
  if (project) about.set('project', project.slice(0, LONGEST_ID));
  if (task) about.set('task', task.slice(0, LONGEST_ID));
  return {
    ...(traceparent && { traceparent }),
    ...(about.size > 0 && { 'Bloom-About': about.toString() }),
  };
}

/** A header that makes no sense is left out: no message is refused for its telemetry. */
export function originIn(headers: { get(name: string): unknown } | undefined): Origin {
  const [traceparent, text] = [headers?.get('traceparent'), headers?.get('Bloom-About')];
  const about = new URLSearchParams(typeof text === 'string' ? text : '');
  return {
    traceparent:
      typeof traceparent === 'string' && TRACEPARENT.test(traceparent) ? traceparent : undefined,
    project: about.get('project') ?? undefined,
    task: about.get('task') ?? undefined,
  };
}
