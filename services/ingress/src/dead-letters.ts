import { type HostInput, type HostRequest, LetterPage, RefusalError } from '@bloom/contracts';
import { ANY_HOST, askHost, type EventLog } from '@bloom/event-log';
import { HttpProblem, refusalProblem } from '@bloom/http';
import type { Call } from './accounts/call.ts';

/** Longer than a retry waits for its decision. */
const ANSWER_MS = 60_000;

function ask<R extends HostRequest>(log: EventLog, request: R, input: HostInput<R>) {
  return askHost(log, ANY_HOST, request, input, ANSWER_MS).catch((cause: unknown) => {
    if (cause instanceof RefusalError) throw refusalProblem(cause);
    throw new HttpProblem(503, 'The orchestrator could not answer. Asking again is safe.', {
      cause,
    });
  });
}

function letterOf({ params: { letter } }: Call) {
  if (/^[1-9]\d{0,14}$/.test(letter)) return { letter: Number(letter) };
  throw new HttpProblem(400, "A dead letter's id is a number, as `bloom dead-letters` shows.");
}

export const deadLetterHandlers = {
  listDeadLetters({ log, request }: Call) {
    const { cursor = '0', limit } = LetterPage.parse(request.query);
    return ask(log, 'ListDeadLetters', { after: Number(cursor), limit });
  },
  getDeadLetter: async (call: Call) => ask(call.log, 'ReadDeadLetter', letterOf(call)),
  retryDeadLetter: async (call: Call) => ask(call.log, 'RetryDeadLetter', letterOf(call)),
  dropDeadLetter: async (call: Call) => ask(call.log, 'DropDeadLetter', letterOf(call)),
};
