import type { Graph, Writes } from '@bloom/contracts';
import { Environment } from '@marcbachmann/cel-js';

const environments = new WeakMap<Graph['channels'], Environment>();

function environmentOf({ channels }: Graph): Environment {
  let environment = environments.get(channels);
  if (!environment) {
    environment = new Environment();
    for (const name of Object.keys(channels)) environment.registerVariable(name, 'dyn');
    environments.set(channels, environment);
  }
  return environment;
}

/** CEL has words of its own, such as `in` and `list`. */
export function isReserved(channel: string): boolean {
  try {
    return new Environment().registerVariable(channel, 'dyn').check(channel).type !== 'dyn';
  } catch {
    return true;
  }
}

/** CEL's own messages go on to draw the expression. */
export const firstLine = (error: unknown) => String(error).replace(/^\w*Error: |\n.*/gs, '');

export function guardProblem(graph: Graph, guard: string): string | null {
  try {
    const { valid, type, error } = environmentOf(graph).check(guard);
    if (!valid) return firstLine(error);
    return type === 'bool' || type === 'dyn' ? null : `it gives ${type}, not true or false`;
  } catch (error) {
    return firstLine(error);
  }
}

/** Throws where the channels do not hold what the guard expects. */
export function guardHolds(graph: Graph, guard: string, channels: Writes): boolean {
  const value: unknown = environmentOf(graph).evaluate(guard, channels);
  if (typeof value !== 'boolean') throw new Error('it gives neither true nor false');
  return value;
}
