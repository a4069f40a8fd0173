import type { Envelope, Event } from '@bloom/contracts';
import { boundedLabel, record, traced } from '@bloom/telemetry';
import type { JsMsg } from '@nats-io/jetstream';
import type { Outcome } from '../inbox/send.ts';
import { originFor } from './headers.ts';

/** By the server's clock and then this machine's, which may differ a little. */
export const secondsSince = (time: number) => Math.max(0, Date.now() - time) / 1000;

export function tracedDecision(
  message: JsMsg,
  { aggregate, command }: Envelope,
  decide: () => Promise<Outcome>,
): Promise<Outcome> {
  const from = { ...originFor(aggregate) };
  if ('task' in command.data && typeof command.data.task === 'string') {
    from.task = command.data.task;
  }
  const attributes = {
    'messaging.system': 'nats',
    'messaging.destination.name': 'INBOX',
    'bloom.aggregate': aggregate,
  };
  return traced(`decide ${command.type}`, { kind: 'consumer', from, attributes }, async (span) => {
    const outcome = await decide();
    span.set({
      'bloom.position': 'position' in outcome ? outcome.position : undefined,
      'bloom.refusal': 'refusal' in outcome ? outcome.refusal.code : undefined,
    });
    record('bloom.step.duration', secondsSince(message.time.getTime()), {
      outcome: 'refusal' in outcome ? 'refused' : 'decided',
    });
    return outcome;
  });
}

/** For the one process whose append stored these events, so that no replica or replay counts twice. */
export function countSpending(events: readonly Event[]): void {
  for (const { type, data } of events) {
    if (type !== 'SpendRecorded') continue;
    const { provider, model, tokens } = data.usage;
    const labels = { provider: boundedLabel(provider), model: boundedLabel(model) };
    if (data.usd !== null) record('bloom.spend.usd', data.usd, labels);
    record('bloom.tokens', tokens.input, { ...labels, type: 'input' });
    record('bloom.tokens', tokens.output, { ...labels, type: 'output' });
    record('bloom.tokens', tokens.cacheRead, { ...labels, type: 'cache_read' });
    record('bloom.tokens', tokens.cacheWrite, { ...labels, type: 'cache_write' });
  }
}
