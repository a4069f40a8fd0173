import { existsSync, readFileSync, statSync } from 'node:fs';
import { Graph } from '@bloom/contracts';
import { checkLifecycle } from '@bloom/domain';
import { UsageError } from '../terminal/errors.ts';

const MAX_BYTES = 512 * 1024;

/** Reads `--graph`, naming every problem before anything starts. */
export function readGraph(file: string): Graph {
  if (!existsSync(file)) throw new UsageError(`--graph takes a file, and there is no ${file}.`);
  let json: unknown;
  try {
    if (statSync(file).size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 1024} KB`);
    json = JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (cause) {
    throw new UsageError(`Cannot read ${file} as JSON: ${(cause as Error).message}`, { cause });
  }
  const problems = checkLifecycle(json);
  if (problems.length === 0) return Graph.parse(json);
  throw new UsageError(
    [`${file} is not a lifecycle that Bloom can run:`, ...problems].join('\n  '),
  );
}
