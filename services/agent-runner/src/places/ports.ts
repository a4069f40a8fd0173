import { token } from '@bloom/contracts';

/** The ranges end at 31999, below where systems pick ports of their own. */
const FIRST_PORT = 20_000;
const RANGES = 600;
const PORTS_IN_RANGE = 20;

/** The first port of a range that is not `taken`. A name gets the same one whenever it is free. */
export function choosePorts(name: string, taken: ReadonlySet<number>): number {
  const preferred = parseInt(token(name, 8), 16);
  for (let step = 0; step < RANGES; step++) {
    const first = FIRST_PORT + ((preferred + step) % RANGES) * PORTS_IN_RANGE;
    if (!taken.has(first)) return first;
  }
  throw new Error(`All ${RANGES} port ranges are in use. Lower BLOOM_AGENT_SLOTS.`);
}

export const portVariables = (first: number) => ({
  PORT: String(first),
  BLOOM_PORT_FIRST: String(first),
  BLOOM_PORT_LAST: String(first + PORTS_IN_RANGE - 1),
});

/** From here on, a system picks ports for programs that ask for any, as test suites do. */
const FIRST_PICKED_PORT = 32_768;

/**
 * Where on the machine a workspace's server may be shown, best first. Only a person's workspace
 * takes a port outside its range, so that no task holds one that the owner is about to need.
 */
export function machinePortsFor(port: number, first: number, isPersons: boolean): number[] {
  const range = Array.from({ length: PORTS_IN_RANGE }, (_, at) => first + at);
  if (port >= FIRST_PICKED_PORT) return [];
  // From the top, since servers that follow `PORT` take the range from the bottom.
  return [...(isPersons || range.includes(port) ? [port] : []), ...range.reverse()];
}
