import { type Change, type Effect, type Event, splitAggregate } from '@bloom/contracts';
import { inOneTrace, type Origin, traced } from '@bloom/telemetry';
import type { EventLog } from '../connection.ts';
import { originFor } from './headers.ts';
import { recall, remember, type Thread } from './threads.ts';

// One input often sets going work that another asked for: a merge frees the queue for the next
// change, a turn frees an agent for the next task. That work stays in the trace that asked for it,
// and links to the input that let it go.

interface Lineage {
  from: Origin;
  links: Origin[];
}

const threadOf = ({ project, id }: Change): Thread => ({ project, kind: 'change', id });

/** Notes the trace of a change that joins a queue, or of a task that comes alone, as an issue's does. */
export async function noteThreads(log: EventLog, aggregate: string, { type, data }: Event) {
  const cause = originFor(aggregate);
  if (type === 'ChangeEnqueued') {
    const { project, task } = data.change;
    await remember(log, threadOf(data.change), { ...cause, project, task });
  }
  if (type === 'TasksPlanned' && data.tasks.length === 1) {
    for (const { id } of data.tasks) {
      await remember(log, { project: cause.project, kind: 'task', id }, { ...cause, task: id });
    }
  }
}

/** Goes on from `own`, unless that is the trace of `cause` anyway. */
function resuming(own: Origin | undefined, cause: Origin, about: Origin): Lineage {
  if (!own || inOneTrace(own, cause)) {
    return { from: { ...about, traceparent: cause.traceparent }, links: [] };
  }
  return { from: { ...about, traceparent: own.traceparent }, links: [cause] };
}

async function ofTask(log: EventLog, cause: Origin, task: string): Promise<Lineage> {
  const { project } = cause;
  const thread = { project, kind: 'task', id: task } as const;
  const earlier = await recall(log, thread);
  if (cause.task !== undefined && cause.task !== task) {
    return resuming(earlier, cause, { project, task });
  }
  const from = { ...cause, task };
  if (earlier && inOneTrace(earlier, cause)) return { from, links: [] };
  await remember(log, thread, from);
  return { from, links: earlier ? [earlier] : [] };
}

/** A batch goes on in its first change's trace, and links to the others'. */
async function ofBatch(log: EventLog, cause: Origin, changes: Change[]): Promise<Lineage> {
  const [first, ...others] = await Promise.all(changes.map((it) => recall(log, threadOf(it))));
  const shared = (field: 'project' | 'task') =>
    new Set(changes.map((it) => it[field])).size === 1 ? changes[0]?.[field] : undefined;
  const project = shared('project');
  const { from, links } = resuming(first, cause, { project, task: project && shared('task') });
  return { from, links: [...links, ...others.flatMap((origin) => origin ?? [])] };
}

async function lineageOf(
  log: EventLog,
  aggregate: string,
  event: Event,
  effect: Effect,
): Promise<Lineage> {
  const cause = originFor(aggregate);
  const inQueue = splitAggregate(aggregate).kind === 'queue';
  if (effect.kind === 'job' && effect.order.type === 'BuildCandidate') {
    return ofBatch(log, cause, effect.order.input.changes);
  }
  if (effect.kind === 'job' && !inQueue) {
    const purpose = event.type === 'JobRequested' ? event.data.purpose : {};
    if ('task' in purpose && typeof purpose.task === 'string')
      return ofTask(log, cause, purpose.task);
    return { from: { ...cause, task: undefined }, links: [] };
  }
  if (effect.kind === 'command' && inQueue && 'change' in effect.command.data) {
    const { change: id } = effect.command.data;
    const project = splitAggregate(effect.aggregate).id;
    const own =
      typeof id === 'string' ? await recall(log, { project, kind: 'change', id }) : undefined;
    return resuming(own, cause, { project, task: own?.task });
  }
  return { from: cause, links: [] };
}

function nameOf(effect: Effect): string {
  if (effect.kind === 'job') return effect.order.type;
  return effect.kind === 'command' ? effect.command.type : effect.kind;
}

export async function tracedEffect(
  log: EventLog,
  aggregate: string,
  event: Event,
  effect: Effect,
  perform: () => Promise<void>,
): Promise<void> {
  const lineage = await lineageOf(log, aggregate, event, effect);
  const attributes = { 'bloom.aggregate': aggregate, 'bloom.event': event.type };
  const options = { ...lineage, kind: 'producer', onlyAsChild: true, attributes } as const;
  return traced(`relay ${nameOf(effect)}`, options, perform);
}
