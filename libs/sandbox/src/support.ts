import { execa } from 'execa';
import which from 'which';
import { SANDBOX_EXEC, seatbeltProblem } from './seatbelt/trial.ts';
import { bubblewrapArguments } from './view/mounts.ts';
import { SYSTEM_FOLDERS } from './view/system.ts';

export type SandboxSupport =
  | { available: true; /** As in `SandboxOptions`. */ confiner: string; problem: null }
  | { available: false; confiner: null; /** Why not, with the remedy. */ problem: string };

const lacking = (problem: string): SandboxSupport => ({
  available: false,
  confiner: null,
  problem,
});

/** Tries a sandbox for real, since many systems have bubblewrap and forbid what it needs. */
export async function sandboxSupport(
  path = process.env.PATH,
  platform = process.platform,
): Promise<SandboxSupport> {
  if (platform === 'darwin') {
    const problem = await seatbeltProblem();
    return problem ? lacking(problem) : { available: true, confiner: SANDBOX_EXEC, problem: null };
  }
  if (platform !== 'linux') return lacking("Bloom's sandbox needs Linux or macOS.");
  const bubblewrap = await which('bwrap', { path, nothrow: true });
  if (!bubblewrap) {
    return lacking(
      'bubblewrap is not installed. Install it, as with `sudo apt install bubblewrap`.',
    );
  }
  const view = { read: SYSTEM_FOLDERS, write: [], hidden: [] };
  const args = [...bubblewrapArguments(view, '/'), '/bin/sh', '-c', ':'];
  const trial = await execa(bubblewrap, args, { reject: false, timeout: 30_000 });
  if (!trial.failed) return { available: true, confiner: bubblewrap, problem: null };
  return lacking(
    `bubblewrap cannot make a sandbox here (${trial.stderr.trim() || 'it gave no reason'}). ` +
      'Allow it unprivileged user namespaces, in AppArmor or in the settings of the container.',
  );
}
