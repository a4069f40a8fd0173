// The tester runs these too, and its token opens no route but these two and `getProject`.
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { CheckName, MAX_CHECK_CHARACTERS, proofCommands } from '@bloom/contracts';
import { resolvePath } from '@bloom/settings';
import { connect, findProject, type ProjectChoice } from '../client/index.ts';
import { counted, print, UsageError } from '../terminal/index.ts';
import type { z } from 'zod';

/** The most that UTF-8 takes for one unit of a string. */
const BYTES_PER_CHARACTER = 3;

/** ingress would say the same, but after the name of a field that the person never typed. */
function requireValid(schema: z.ZodType, value: string): void {
  const [fault] = schema.safeParse(value).error?.issues ?? [];
  if (fault) throw new UsageError(`${fault.message}.`);
}

/** ingress takes off a byte order mark, and mends the line endings. */
export function readCheck(path: string): { name: string; text: string } {
  const name = basename(path);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`There is no file at ${path}.`);
  if (!stats.isFile()) throw new UsageError(`${path} is not a file. A check is one script.`);
  requireValid(CheckName, name);
  const tooLong = `${name} is too long. A check may have 200,000 characters. Have it make its own data.`;
  if (stats.size > BYTES_PER_CHARACTER * MAX_CHECK_CHARACTERS) throw new UsageError(tooLong);
  const bytes = readFileSync(path);
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new UsageError(`${name} is not UTF-8 text. A check is a script: save it as UTF-8.`);
  }
  const text = bytes.toString();
  if (text.length > MAX_CHECK_CHARACTERS) throw new UsageError(tooLong);
  return { name, text };
}

export async function add(
  named: string,
  file: string,
  { stays = false, ...choice }: ProjectChoice & { stays?: boolean },
): Promise<void> {
  const { name, text } = readCheck(resolvePath(process.cwd(), file));
  const client = await connect();
  const { id } = await findProject(client, choice);
  const body = { requirement: named, name, text, stays };
  const { position, outcome } = await client.call('addCheck', { id, body });
  const requirement = named.toUpperCase();
  const said = {
    added: `Added ${name} to ${requirement}.`,
    replaced: `Replaced ${name} of ${requirement}.`,
    unchanged: `${requirement} has ${name} already, just as it is.`,
  };
  print({ project: id, requirement, name, stays, outcome, position }, said[outcome]);
}

export async function skip(named: string, why: string, choice: ProjectChoice): Promise<void> {
  if (why.trim() === '') throw new UsageError('Say why the requirement is not checked.');
  requireValid(proofCommands.SkipRequirement.shape.why, why);
  const client = await connect();
  const { id } = await findProject(client, choice);
  const { position, retired } = await client.call('skipRequirement', {
    id,
    body: { requirement: named, why },
  });
  const requirement = named.toUpperCase();
  const gone = retired > 0 ? `\nRetired its ${counted(retired, 'check')}.` : '';
  print(
    { project: id, requirement, why, retired, position },
    `${requirement} is not checked: ${why}${gone}`,
  );
}
