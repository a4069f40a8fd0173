// Runs a shell on a pseudo-terminal. This is a program of its own, inside the workspace's sandbox,
// because node-pty's descriptor is inherited: held by the runner, it would reach every agent.
//
// Arguments: the shell, columns, rows. In: a JSON `{ data, size, gitConfig }` a line.
// Out: what is printed.
import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync, writeSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import pty from '@lydell/node-pty';

const [program, columns, rows] = process.argv.slice(2);
// A shell's variables cannot be changed from outside, but a file that git reads for it can.
const settings = join(homedir(), `.bloom-terminal-${randomUUID()}.gitconfig`);
const count = Number(process.env.GIT_CONFIG_COUNT ?? 0);
const env = {
  ...process.env,
  GIT_CONFIG_COUNT: String(count + 1),
  [`GIT_CONFIG_KEY_${count}`]: 'include.path',
  [`GIT_CONFIG_VALUE_${count}`]: settings,
};
const shell = pty.spawn(program, [], { cols: Number(columns), rows: Number(rows), env });
shell.onData((text) => process.stdout.write(text));
// The sandbox goes with this program, so it stays while the shell's programs act on the same signal.
let isEnding = false;
process.once('SIGTERM', () => {
  isEnding = true;
  shell.kill('SIGHUP');
  setTimeout(() => process.exit(143), 1000);
});
shell.onExit(({ exitCode, signal }) => {
  if (isEnding) return;
  process.stdout.write('', () => process.exit(signal ? 128 + signal : exitCode));
});

/** node-pty's own `write` blocks, so a long paste would wait for ever on its own unread echo. */
async function type(bytes) {
  for (let typed = 0; typed < bytes.length;) {
    try {
      typed += writeSync(shell.fd, bytes, typed);
    } catch (error) {
      if (error.code !== 'EAGAIN') throw error;
      await delay(5);
    }
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const { data, size, gitConfig } = JSON.parse(line);
  try {
    if (gitConfig) writeFileSync(settings, gitConfig);
    else if (gitConfig === '') rmSync(settings, { force: true });
    if (size) shell.resize(size.columns, size.rows);
    await type(Buffer.from(data));
  } catch {
    // The shell has just exited, which `onExit` is about to report.
  }
}
// The runner is gone.
process.exit(1);
