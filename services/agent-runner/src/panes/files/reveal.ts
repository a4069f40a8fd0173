import { stat } from 'node:fs/promises';
import { basename, delimiter } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import {
  type HostInput,
  type HostResult,
  type Opener,
  RefusalError,
  WebAddress,
} from '@bloom/contracts';
import type { Host } from '@bloom/sandbox';
import { execa } from 'execa';
import which from 'which';

const SYSTEM_OPENER = process.platform === 'darwin' ? 'open' : 'xdg-open';
const PROGRAMS: Record<Opener, string[]> = {
  file_manager: [SYSTEM_OPENER],
  browser: [SYSTEM_OPENER],
  editor: ['code', 'cursor', 'codium', 'zed', 'subl', 'idea'],
};

/** What a program needs to find the desktop. None of Bloom's keys goes with it. */
const DESKTOP = /^((WAYLAND_)?DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|(XDG|KDE|WSL)_\w+)$/;

/** A program that is still running after this long is taken to be showing its window. */
const FAILS_WITHIN_MS = 2000;

/** Opens a folder or an address on this host's desktop. The program is the owner's, and outlives Bloom. */
export async function reveal(
  host: Host,
  { path, opener }: HostInput<'Reveal'>,
): Promise<HostResult<'Reveal'>> {
  if (opener === 'browser') WebAddress.parse(path);
  else if (!(await stat(path).catch(() => null))?.isDirectory()) {
    throw new RefusalError('not_found', `There is no folder ${path} on this host.`);
  }
  const PATH = host.searchPath.join(delimiter);
  const file = programFor(opener, host, PATH);
  const program = basename(file);
  const desktop = Object.entries(host.env).filter(([name]) => DESKTOP.test(name));
  const env = { ...host.variables, ...Object.fromEntries(desktop), HOME: host.ownerHome, PATH };

  const apart = { env, extendEnv: false, stdio: 'ignore', detached: true, reject: false } as const;
  const child = execa(file, [path], apart);
  child.unref();
  const stillRunning = delay(FAILS_WITHIN_MS, { failed: false }, { ref: false });
  const { failed } = await Promise.race([child, stillRunning]);
  if (!failed) return { path, program };
  const message = `${program} could not open ${path}. Bloom's machine may have no desktop; open it there yourself.`;
  throw new RefusalError('conflict', message);
}

function programFor(opener: Opener, { env }: Host, path: string): string {
  const known = PROGRAMS[opener];
  // Only one of the known: the usual value is an editor that needs a terminal.
  const preferred = [env.VISUAL, env.EDITOR].map((line) => basename(line?.split(' ')[0] ?? ''));
  for (const name of [...preferred.filter((name) => known.includes(name)), ...known]) {
    const file = which.sync(name, { path, nothrow: true });
    if (file) return file;
  }
  const message = `Bloom's PATH has no ${opener.replace('_', ' ')}. It looks for: ${known.join(', ')}.`;
  throw new RefusalError('conflict', message);
}
