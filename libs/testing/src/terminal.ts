import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { findProgram } from './programs.ts';
import { scratchFolder } from './scratch.ts';

/** Runs a command of `bloomHome`'s in tmux. Its screen ends in `exit <status>` once it is over. */
export async function inTerminal(bloom, ...words) {
  const socket = join(scratchFolder(), 'tmux');
  const options = { env: bloom.env, extendEnv: false, cwd: bloom.cwd };
  const tmux = (...args) => execa(findProgram('tmux'), ['-u', '-S', socket, ...args], options);
  const command = ['sh', '-c', '"$@"; echo "exit $?"; read _', 'sh', process.execPath];
  await tmux('new-session', '-d', ...command, bloom.program, ...words);
  onTestFinished(() => tmux('kill-server'));
  const screen = async () => (await tmux('capture-pane', '-pJ', '-S', '-')).stdout.trimEnd();
  return { tmux, screen };
}
