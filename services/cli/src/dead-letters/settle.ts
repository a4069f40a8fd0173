import type { DeadLetter, Retried } from '@bloom/contracts';
import { connect } from '../client/index.ts';
import { CliError, EXIT, oneLine, print, UsageError } from '../terminal/index.ts';
import { nameOf, NONE } from './show.ts';

interface Options {
  all?: boolean;
}

/** Every id is checked first, so that a slip in the last does not leave the command half done. */
async function choose(ids: string[], { all = false }: Options) {
  if (all === ids.length > 0) throw new UsageError('Name dead letters by id, or else give --all.');
  const odd = ids.find((id) => !/^\d+$/.test(id));
  if (odd !== undefined)
    throw new UsageError(`A dead letter's id is a number, and "${odd}" is not one.`);

  const client = await connect();
  const there = (await client.all('listDeadLetters', {})).map(({ id }) => id);
  const chosen = all ? there : [...new Set(ids.map(Number))];
  const missing = chosen.filter((id) => !there.includes(id));
  if (missing.length > 0) {
    const remedy = 'Nothing was done. `bloom dead-letters` lists those there are.';
    throw new CliError(`There is no dead letter ${missing.join(' or ')}. ${remedy}`);
  }
  return { client, letters: chosen.map(String) };
}

export async function retry(ids: string[], options: Options): Promise<void> {
  const { client, letters } = await choose(ids, options);
  const results: Retried[] = [];
  for (const letter of letters)
    results.push(await client.call('retryDeadLetter', { letter, body: {} }));
  const lines = results.map(({ id, outcome, detail }) => `${id} ${outcome}: ${oneLine(detail)}`);
  print(results, lines.join('\n') || NONE);
  if (results.some(({ outcome }) => outcome === 'failed' || outcome === 'refused')) {
    process.exitCode = EXIT.failed;
  }
}

export async function drop(ids: string[], options: Options): Promise<void> {
  const { client, letters } = await choose(ids, options);
  const dropped: DeadLetter[] = [];
  for (const letter of letters) dropped.push(await client.call('dropDeadLetter', { letter }));
  print(
    dropped,
    dropped.map((letter) => `Dropped ${letter.id}, ${nameOf(letter)}.`).join('\n') || NONE,
  );
}
