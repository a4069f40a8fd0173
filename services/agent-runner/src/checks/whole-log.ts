import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { aggregates, token } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { homeLayout } from '@bloom/settings';
import { Capped } from '../output/capped.ts';
import { Transcript } from '../output/transcript.ts';
import type { Runner } from '../runner.ts';

/** Together under a transcript's own cap. */
const CHARACTERS = { start: 10_000_000, end: 4_000_000 };
const ENTRY_CHARACTERS = 60_000;

/** All that a command printed, kept in case it fails. */
export class WholeLog {
  readonly #start: string[] = [];
  readonly #capped = new Capped<string>(CHARACTERS);
  #text: string | undefined;

  add(lines: string): void {
    if (this.#capped.admit(lines, lines.length + 1)) this.#start.push(lines);
  }

  get text(): string {
    const gap = this.#capped.leftOut > 0 ? [`[${this.#capped.leftOut} characters left out]`] : [];
    return (this.#text ??= [...this.#start, ...gap, ...this.#capped.takeEnd()].join('\n'));
  }
}

/** Gives the evidence, with the way to the whole log where it is only an excerpt. */
export async function withWholeLog(
  runner: Runner,
  { output, log }: { output: string; log?: WholeLog },
  job: Pick<JobContext, 'logger'>,
  project: string | undefined,
): Promise<string> {
  if (!log) return output;
  if (project === undefined) {
    const file = join(homeLayout(runner.env.BLOOM_HOME).runner, 'preflight.log');
    await writeFile(file, `${log.text}\n`, { mode: 0o600 });
    return `${output}\nThe whole log: ${file}`;
  }
  const name = `log-${token(randomUUID(), 12)}`;
  const alreadyRedacted = (text: string) => text;
  const to = { ...job, aggregate: aggregates.project(project) };
  const transcript = new Transcript(
    runner.log,
    to,
    { task: name, source: 'check' },
    alreadyRedacted,
  );
  for (let rest = log.text; rest !== '';) {
    const lineEnd = rest.length > ENTRY_CHARACTERS ? rest.lastIndexOf('\n', ENTRY_CHARACTERS) : -1;
    const text = rest.slice(0, lineEnd > 0 ? lineEnd : ENTRY_CHARACTERS);
    transcript.say({ kind: 'output', text });
    rest = rest.slice(text.length + (lineEnd > 0 ? 1 : 0));
  }
  await transcript.close();
  return `${output}\nThe whole log: \`bloom logs ${name} --project ${project}\``;
}
