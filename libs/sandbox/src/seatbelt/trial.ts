import { execa } from 'execa';
import { SYSTEM_FOLDERS } from '../view/system.ts';
import { seatbeltCommand } from './command.ts';

/** Never one on PATH: this is the system's, which nobody can replace. */
export const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

/** Why macOS's sandbox cannot run a shell here, or null. */
export async function seatbeltProblem(sandboxExec = SANDBOX_EXEC): Promise<string | null> {
  const view = { read: SYSTEM_FOLDERS, write: [], hidden: [] };
  const shell = { argv: ['/bin/sh', '-c', ':'], env: {} };
  const reach = { kind: 'loopback' as const, closedPorts: [] };
  const { argv, env, clear } = seatbeltCommand(sandboxExec, shell, {}, { view, cwd: '/', reach });
  const options = { cwd: '/', env, extendEnv: false, reject: false, timeout: 30_000 };
  const trial = await execa(sandboxExec, argv.slice(1), options).finally(clear);
  if (!trial.failed) return null;
  return (
    `macOS's sandbox does not work here (${trial.stderr.trim() || (trial.code ?? 'it gave no reason')}). ` +
    'It cannot run within another, so start Bloom from a terminal that has none.'
  );
}
