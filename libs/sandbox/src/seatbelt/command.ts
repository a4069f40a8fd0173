import { existsSync } from 'node:fs';
import { boundsFrom, processLimit } from '../bounds/bounds.ts';
import type { Command, Confined, Confinement } from '../command.ts';
import type { Variables } from '../environment.ts';
import { accessIn, type View } from '../view/mounts.ts';
import { isWithinAny, realPath } from '../view/paths.ts';
import { seatbeltProfile } from './profile.ts';
import { macFolders } from './system.ts';
import { makeLinks, redirectCopies, takeTemporaryFolders } from './without-mounts.ts';

/** The system's certificates as a file, for programs that would otherwise ask its service. */
const CERTIFICATES = '/etc/ssl/cert.pem';

/** It fails where the limit is already lower, which does as well. */
const LIMITED = 'ulimit -u "$0" 2>/dev/null; exec "$@"';

const onMac = (view: View, env: Variables = {}): View => ({
  ...view,
  read: [...macFolders(env.DEVELOPER_DIR), ...view.read],
  copies: {},
});

/** As `accessIn`, where `/tmp` is the machine's, and so hidden. */
export function accessOnMac(view: View, path: string) {
  const access = accessIn(onMac(view), path);
  return access === 'scratch' ? 'hidden' : access;
}

/** Only one that no program of the workspace can have put there. */
function isApplication(argv: Command['argv'], view: View): boolean {
  const writable = view.write.flatMap((path) => realPath(path) ?? []);
  return argv
    .flatMap((word) => (word.startsWith('/') && realPath(word)) || [])
    .some((file) => /\.app\/Contents\/MacOS\/[^/]+$/.test(file) && !isWithinAny(file, writable));
}

/** `late` are variables that the program gets, and `sandbox-exec` itself must not. */
export function seatbeltCommand(
  sandboxExec: string,
  { argv, env: given }: Command,
  late: Variables,
  how: Confinement,
): Confined {
  const { cwd, reach, bounds = boundsFrom() } = how;
  const shims = redirectCopies(how.view.copies, given);
  const removeLinks = makeLinks(how.view.links, cwd);
  const tmp = takeTemporaryFolders(how.view.tmp);
  const usual = onMac(how.view, given);
  const view = {
    ...usual,
    read: [...usual.read, ...shims.read],
    write: [...usual.write, ...shims.write, ...tmp.folders],
  };
  const profile = seatbeltProfile({ ...how, view, isApplication: isApplication(argv, view) });
  const settings = Object.entries(late).map(([name, value]) => `${name}=${value}`);
  return {
    argv: [
      // Given as text: a file could be changed before it is read.
      ...[sandboxExec, '-p', profile],
      // With -p, bash takes no script or function from the environment.
      ...['/bin/bash', '-pc', LIMITED, String(processLimit(bounds))],
      ...(settings.length > 0 ? ['/usr/bin/env', ...settings] : []),
      ...argv,
    ],
    env: {
      ...(reach.kind !== 'all' && existsSync(CERTIFICATES) && { SSL_CERT_FILE: CERTIFICATES }),
      // Apple's frameworks take the home from here, and not from HOME.
      ...(given.HOME && !how.keychain && { CFFIXED_USER_HOME: given.HOME }),
      ...shims.env,
      ...tmp.variables,
    },
    temporary: tmp.folders,
    async clear() {
      removeLinks();
      await tmp.release();
    },
  };
}
