// Times `bloom validate` and `bloom list` on 500 tasks against `node -e 0`, with a Bloom of its own.
// Exits 1 if either is over the limit. Build first, or name another build's folder.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const [TASKS, RUNS] = [500, 21];
const bloom = resolve(import.meta.dirname, '../..', process.argv[2] ?? 'dist', 'bloom.js');
const cwd = mkdtempSync(join(tmpdir(), 'bloom-'));
const env = {
  PATH: process.env.PATH,
  HOME: cwd,
  BLOOM_PORT: '0',
  BLOOM_ENGINEER: 'external',
  BLOOM_NATS_SERVER: process.env.BLOOM_NATS_SERVER ?? '',
};

const task = (n) => `
  - id: task-${n}
    title: Build part ${n}
    phase: ${Math.floor(n / 50) + 1}
    depends_on: [${n > 0 ? `task-${n >> 1}` : ''}]
    instructions: |
      Build part ${n} as the plan describes it.
      Leave the other parts alone.
    acceptance_criteria:
      - Part ${n} works
`;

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
  const tasks = Array.from({ length: TASKS }, (_, n) => task(n));
  writeFileSync(join(cwd, 'tasks.yaml'), `tasks:${tasks.join('')}`);
  time(commands['bloom list']);

  // Interleaved, so that a busy moment falls on all alike.
  const rounds = Array.from({ length: RUNS }, () => Object.values(commands).map(time));
  const median = (index) => rounds.map((round) => round[index]).sort((a, b) => a - b)[RUNS >> 1];
  const limit = 3 * median(0) + 150;
  const row = (name, ms) => console.log(`| ${name.padEnd(17)} | ${ms.toFixed(0).padStart(4)} ms |`);
  Object.keys(commands).forEach((name, index) => {
    row(`\`${name}\``, median(index));
    if (median(index) >= limit) process.exitCode = 1;
  });
  row('The limit', limit);
  const machine = `${cpus().length} × ${cpus()[0]?.model}`;
  console.log(`\nNode ${process.version}, ${machine}, load ${loadavg()[0].toFixed(1)}`);
} finally {
  time([bloom, 'down']);
  rmSync(cwd, { recursive: true, force: true });
}
