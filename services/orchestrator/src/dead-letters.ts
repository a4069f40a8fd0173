import { RefusalError } from '@bloom/contracts';
import {
  ANY_HOST,
  dropLetter,
  type EventLog,
  listLetters,
  readLetter,
  type Running,
  serveHost,
} from '@bloom/event-log';
import { retry } from './retry.ts';

const SHOWN_CHARACTERS = 100_000;

/** Answers ingress, which has checked that the caller is the operator. */
export function serveDeadLetters(log: EventLog, intervalMs: number): Promise<Running> {
  async function find(id: number) {
    const letter = await readLetter(log, id);
    if (letter) return letter;
    const remedy =
      'It may have been retried or dropped: `bloom dead-letters` lists those there are.';
    throw new RefusalError('not_found', `There is no dead letter ${id}. ${remedy}`);
  }

  return serveHost(log, ANY_HOST, {
    ListDeadLetters: (page) => listLetters(log, page),
    async ReadDeadLetter({ letter }) {
      const { about, text } = await find(letter);
      return { ...about, message: text.slice(0, SHOWN_CHARACTERS) };
    },
    async RetryDeadLetter({ letter: id }) {
      const { outcome, detail, replaced } = await retry(log, await find(id), intervalMs);
      if (replaced || outcome === 'retried' || outcome === 'obsolete') await dropLetter(log, id);
      log.logger.info({ letter: id, outcome }, 'Retried a dead letter');
      return { id, outcome, detail };
    },
    async DropDeadLetter({ letter: id }) {
      const { about } = await find(id);
      await dropLetter(log, id);
      log.logger.info({ letter: id }, 'Dropped a dead letter');
      return about;
    },
  });
}
