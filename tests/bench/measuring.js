// What the benchmarks share.
import { cpus, loadavg } from 'node:os';
import { resolve } from 'node:path';

/** The build in `dist`, or in the folder that the first argument names. */
export const bloom = resolve(import.meta.dirname, '../..', process.argv[2] ?? 'dist', 'bloom.js');

export const cleanEnv = (home) => ({
  PATH: process.env.PATH,
  HOME: home,
  BLOOM_PORT: '0',
  BLOOM_ENGINEER: 'external',
  BLOOM_NATS_SERVER: process.env.BLOOM_NATS_SERVER ?? '',
});

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

export const machine = () =>
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`;
