import { aggregates, type Routes } from '@bloom/contracts';
import { putBlob } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { z } from 'zod';
import { eventsCaused, notStored, submit } from './submit.ts';
import type { Write } from './write.ts';

/** A check that could not even start would look like a requirement that fails. */
function runnable(name: string, given: string): string {
  const text = given
    .replace(/^\uFEFF/, '')
    .replace(/^\s+(?=#!)/, '')
    .replace(/\r\n?/g, '\n');
  if (text.trim() === '') throw new HttpProblem(422, `${name} is empty.`);
  if (text.includes('\0')) throw new HttpProblem(422, `${name} is not text. A check is a script.`);
  if (text.startsWith('#!') || /^[^.]*$|\.sh$/.test(name)) return text;
  const example = name.endsWith('.py') ? 'python3' : 'node';
  throw new HttpProblem(
    422,
    `${name} does not say what runs it. Begin it with a line such as #!/usr/bin/env ${example}`,
  );
}

export async function addCheck(write: Write<z.infer<Routes['addCheck']['body']>>) {
  const { text, ...check } = write.body;
  const aggregate = aggregates.project(write.params.id);
  const content = await putBlob(write.log, aggregate, runnable(check.name, text)).catch(notStored);
  const { position } = await submit(write, { type: 'AddCheck', data: { ...check, content } });
  const [outcome = 'unchanged' as const] = (await eventsCaused(write, position)).flatMap(
    ({ type, data }) =>
      type === 'CheckAdded' ? (data.replaces ? ('replaced' as const) : ('added' as const)) : [],
  );
  return { position, outcome };
}

export async function skipRequirement(write: Write<z.infer<Routes['skipRequirement']['body']>>) {
  const { position } = await submit(write, { type: 'SkipRequirement', data: write.body });
  const retired = (await eventsCaused(write, position)).flatMap(
    ({ type, data }) => (type === 'ChecksRetired' && data.checks) || [],
  );
  return { position, retired: retired.length };
}
