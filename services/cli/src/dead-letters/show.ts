import type { DeadLetter } from '@bloom/contracts';
import { connect } from '../client/index.ts';
import { clip, indent, oneLine, print, table } from '../terminal/index.ts';

const CAUSE_COLUMNS = 100;

export const NONE = 'There are no dead letters.';

export const nameOf = ({ kind, type }: DeadLetter) => (type ? `${kind} ${type}` : kind);

export async function list(): Promise<void> {
  const letters = await (await connect()).all('listDeadLetters', {});
  const rows = letters.map((letter) => [
    letter.id,
    letter.time.replace(/\.\d+Z$/, 'Z'),
    nameOf(letter),
    letter.aggregate,
    clip(oneLine(letter.cause), CAUSE_COLUMNS),
  ]);
  print(letters, rows.length > 0 ? table([['ID', 'TIME', 'WHAT', 'FOR', 'CAUSE'], ...rows]) : NONE);
}

export async function show(id: string): Promise<void> {
  const letter = await (await connect()).call('getDeadLetter', { letter: id });
  const { time, aggregate, job, subject, cause, message } = letter;
  const facts = Object.entries({
    What: nameOf(letter),
    Time: time,
    For: aggregate,
    Job: job,
    Subject: subject,
  });
  const known = table(facts.filter(([, value]) => value));
  print(letter, `${known}\n\nCause:\n${indent(cause)}\n\nMessage:\n${indent(message)}`);
}
