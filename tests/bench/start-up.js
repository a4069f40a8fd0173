// Times `bloom validate` and `bloom list` on 500 tasks against `node -e 0`, with a Bloom of its own.
// Exits 1 if either is over the limit. Build first, or name another build's folder.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bloom, cleanEnv, machine, median } from './measuring.js';

const [TASKS, RUNS] = [500, 21];
const cwd = mkdtempSync(join(tmpdir(), 'bloom-'));
const env = cleanEnv(cwd);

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
  const medians = rounds[0].map((_, index) => median(rounds.map((round) => round[index])));
  const limit = 3 * medians[0] + 150;
  const row = (name, ms) => console.log(`| ${name.padEnd(17)} | ${ms.toFixed(0).padStart(4)} ms |`);
  Object.keys(commands).forEach((name, index) => {
    row(`\`${name}\``, medians[index]);
    if (medians[index] >= limit) process.exitCode = 1;
  });
  row('The limit', limit);
  console.log(`\n${machine()}`);
} finally {
  time([bloom, 'down']);
  rmSync(cwd, { recursive: true, force: true });
}
