// Times `bloom list` on 500 tasks against `node -e 0`, with a Bloom of its own. Build first.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const RUNS = 15;
const bloom = fileURLToPath(new URL('../dist/bloom.js', import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), 'bloom-'));
const env = {
  PATH: process.env.PATH,
  HOME: cwd,
  BLOOM_PORT: '0',
  BLOOM_ENGINEER: 'external',
  BLOOM_NATS_SERVER: process.env.BLOOM_NATS_SERVER ?? '',
};

function time(args) {
  const began = performance.now();
  execFileSync(process.execPath, args, { cwd, env, stdio: ['ignore', 'ignore', 'inherit'] });
  return performance.now() - began;
}

const commands = {
  'node -e 0': ['-e', '0'],
  'bloom --version': [bloom, '--version'],
  'bloom validate': [bloom, 'validate'],
  'bloom list': [bloom, 'list'],
};

try {
  const tasks = Array.from({ length: 500 }, (_, n) => `  - id: task-${n}\n    title: Task ${n}\n`);
  writeFileSync(join(cwd, 'tasks.yaml'), `tasks:\n${tasks.join('')}`);
  time(commands['bloom list']);

  // Interleaved, so that a busy moment falls on all alike.
  const rounds = Array.from({ length: RUNS }, () => Object.values(commands).map(time));
  const median = (index) => rounds.map((round) => round[index]).sort((a, b) => a - b)[RUNS >> 1];
  const line = (name, ms) => console.log(`${name.padEnd(16)}${ms.toFixed(0).padStart(5)} ms`);
  Object.keys(commands).forEach((name, index) => line(name, median(index)));
  line('the limit', 3 * median(0) + 150);
} finally {
  time([bloom, 'down']);
  rmSync(cwd, { recursive: true, force: true });
}
