// What the owner can do about a bubblewrap that is installed and cannot make a sandbox.
import { existsSync } from 'node:fs';
import { readText } from '../files.ts';
import { shellWord } from '../toolchain/part.ts';
import { exemptFolder } from './program.ts';

export interface Machine {
  uid: number;
  gid: number;
  container: 'kubernetes' | 'other' | null;
  /** A kernel setting by its `sysctl` name. Undefined where the kernel has none such. */
  setting(name: string): string | undefined;
}

export const thisMachine = (): Machine => ({
  uid: process.getuid?.() ?? 0,
  gid: process.getgid?.() ?? 0,
  container: process.env.KUBERNETES_SERVICE_HOST
    ? 'kubernetes'
    : ['/.dockerenv', '/run/.containerenv'].some(existsSync)
      ? 'other'
      : null,
  setting: (name) => readText(`/proc/sys/${name.replaceAll('.', '/')}`)?.trim(),
});

const APPARMOR_LIMIT = 'kernel.apparmor_restrict_unprivileged_userns';

/** The settings that forbid user namespaces at 0, each with a value that allows them. */
const SWITCHES = { 'kernel.unprivileged_userns_clone': 1, 'user.max_user_namespaces': 15_000 };

/** Indented, so that it is code in Markdown, and can be pasted from a terminal. */
const commands = (lines: string[]) => lines.map((line) => `    ${line}`).join(' &&\n');

const setForGood = (settings: string[]) =>
  commands([
    `printf '%s\\n' ${settings.join(' ')} | sudo tee /etc/sysctl.d/99-bloom.conf`,
    'sudo sysctl -p /etc/sysctl.d/99-bloom.conf',
  ]);

export function remedyFor(bubblewrap: string, machine: Machine): string {
  const isLimited = machine.setting(APPARMOR_LIMIT) === '1';
  const switches = Object.entries(SWITCHES)
    .filter(([name]) => machine.setting(name) === '0')
    .map(([name, value]) => `${name}=${value}`);

  if (machine.container) {
    const rights =
      machine.container === 'kubernetes'
        ? "This pod forbids it. Install Bloom with the `sandbox` component, as its overlays do: see Bloom's docs/deploying.md."
        : 'This container forbids it. Start the container with:\n\n' +
          '    --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined';
    // A profile that goes by a program's path cannot be loaded from in here.
    const onHost = [...switches, ...(isLimited ? [`${APPARMOR_LIMIT}=0`] : [])];
    if (onHost.length === 0) return rights;
    return `${rights}\n\nThe machine that runs it must allow user namespaces too. There, run:\n\n${setForGood(onHost)}`;
  }
  if (switches.length > 0) {
    return `The kernel has user namespaces turned off. To turn them on, run:\n\n${setForGood(switches)}`;
  }
  if (isLimited) {
    return `AppArmor limits user namespaces on this machine. To let Bloom's bubblewrap have them, run:\n\n${exemption(bubblewrap, machine)}`;
  }
  return 'It needs unprivileged user namespaces, which the kernel, a security module or a container may forbid.';
}

/**
 * The profile is for a copy that only root can replace, and only the owner's group can run. One for
 * /usr/bin/bwrap would lift the limit for every user, and clash with any other profile for that path.
 */
function exemption(bubblewrap: string, { uid, gid }: Machine): string {
  const copy = `${exemptFolder(uid)}/bwrap`;
  const file = `/etc/apparmor.d/bloom-${uid}`;
  const profile = `abi <abi/4.0>, profile bloom-${uid} ${copy} flags=(unconfined) { userns, }`;
  return commands([
    ...(bubblewrap === copy
      ? []
      : [`sudo install -D -m 750 -g ${gid} ${shellWord(bubblewrap)} ${copy}`]),
    `echo '${profile}' | sudo tee ${file}`,
    `sudo apparmor_parser -r ${file}`,
  ]);
}
