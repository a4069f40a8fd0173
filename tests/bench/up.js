// Measures `bloom up` with no project: the time to ready, first and warm, then its memory and its
// CPU when idle. It reads /proc, so it needs Linux. Build first, or name another build's folder.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { bloom, cleanEnv, machine, median } from './measuring.js';

const [WARM_RUNS, SETTLING_MS, IDLE_MS, TICK_MS] = [5, 20_000, 60_000, 10];
const cwd = mkdtempSync(join(tmpdir(), 'bloom-'));
const run = (...args) =>
  JSON.parse(
    execFileSync(process.execPath, [bloom, ...args, '--json'], { cwd, env: cleanEnv(cwd) }),
  );

const read = (pid, file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Bloom, `nats-server` and PGlite. */
const family = (pid) => [pid, ...read(pid, `task/${pid}/children`).split(' ').filter(Boolean)];
const megabytes = (pid) => /VmRSS:\s+(\d+)/.exec(read(pid, 'status'))[1] / 1024;
/** Its own, and that of the children it has waited for. */
const cpuMs = (pid) =>
  TICK_MS * sum(read(pid, 'stat').split(') ').at(-1).split(' ').slice(11, 15).map(Number));

function restart() {
  run('down');
  const began = performance.now();
  const { pid } = run('up', '--detach');
  return { ms: performance.now() - began, cpu: sum(family(pid).map(cpuMs)), pid };
}

try {
  const first = restart();
  const warm = Array.from({ length: WARM_RUNS }, restart);
  const processes = family(warm.at(-1).pid);
  await delay(SETTLING_MS);
  const before = sum(processes.map(cpuMs));
  await delay(IDLE_MS);
  const idle = (sum(processes.map(cpuMs)) - before) / IDLE_MS;

  const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
  const start = (runs) =>
    `${seconds(median(runs.map(({ ms }) => ms)))}, with ${seconds(median(runs.map(({ cpu }) => cpu)))} of CPU`;
  console.log(`First start: ${start([first])}`);
  console.log(`Warm start:  ${start(warm)}`);
  console.log(`Memory:      ${sum(processes.map(megabytes)).toFixed(0)} MB`);
  console.log(`Idle:        ${(100 * idle).toFixed(1)}% of a core`);
  console.log(`\n${machine()}`);
} finally {
  run('down');
  rmSync(cwd, { recursive: true, force: true });
}
