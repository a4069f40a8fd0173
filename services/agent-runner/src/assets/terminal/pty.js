// Runs a shell on a pseudo-terminal. This is a program of its own, inside the workspace's sandbox,
// because node-pty's descriptor is inherited: held by the runner, it would reach every agent.
//
// Arguments: the shell, columns, rows. In: a JSON `{ data, size }` a line. Out: what is printed.
import { writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import pty from '@lydell/node-pty';

const [program, columns, rows] = process.argv.slice(2);
const shell = pty.spawn(program, [], { cols: Number(columns), rows: Number(rows) });
shell.onData((text) => process.stdout.write(text));
shell.onExit(({ exitCode, signal }) => {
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
  const { data, size } = JSON.parse(line);
  try {
    if (size) shell.resize(size.columns, size.rows);
    await type(Buffer.from(data));
  } catch {
    // The shell has just exited, which `onExit` is about to report.
  }
}
// The runner is gone.
process.exit(1);
