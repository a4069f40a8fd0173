import { repoAt, scratchFolder } from '@bloom/testing';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { remedyFor } from './remedies.ts';

const APPARMOR = { 'kernel.apparmor_restrict_unprivileged_userns': '1' };
const COPY = '/usr/local/libexec/bloom-1000/bwrap';

const remedyOn = (settings, { container = null, bubblewrap = '/usr/bin/bwrap' } = {}) =>
  remedyFor(bubblewrap, { uid: 1000, gid: 1001, container, setting: (name) => settings[name] });

/** Pastes the remedy's commands into a shell whose `sudo` only prints its words and its input. */
async function paste(remedy) {
  const bin = repoAt(scratchFolder());
  bin.write({ sudo: `#!/bin/sh\nprintf '[%s]' "$@"; echo; [ $1 != tee ] || /bin/cat` });
  const commands = remedy.split('\n\n').at(-1);
  const { stdout } = await execa('/bin/sh', ['-c', commands], { env: { PATH: bin.path } });
  return stdout.split('\n');
}

it("exempts from AppArmor's limit a copy that is root's, and that only the owner's group can run", async () => {
  const bubblewrap = "/home/o'neil/my $HOME/bwrap";
  expect(await paste(remedyOn(APPARMOR, { bubblewrap }))).toEqual([
    `[install][-D][-m][750][-g][1001][${bubblewrap}][${COPY}]`,
    '[tee][/etc/apparmor.d/bloom-1000]',
    `abi <abi/4.0>, profile bloom-1000 ${COPY} flags=(unconfined) { userns, }`,
    '[apparmor_parser][-r][/etc/apparmor.d/bloom-1000]',
  ]);
});

it('does not copy that copy onto itself', async () => {
  const [first] = await paste(remedyOn(APPARMOR, { bubblewrap: COPY }));
  expect(first).toBe('[tee][/etc/apparmor.d/bloom-1000]');
});

it('turns on what the kernel has off, to outlast a restart', async () => {
  const settings = { 'kernel.unprivileged_userns_clone': '1', 'user.max_user_namespaces': '0' };
  expect(await paste(remedyOn(settings))).toEqual([
    '[tee][/etc/sysctl.d/99-bloom.conf]',
    'user.max_user_namespaces=15000',
    '[sysctl][-p][/etc/sysctl.d/99-bloom.conf]',
  ]);
});

it("names a container's rights, and its machine's limit where there is one", async () => {
  expect(remedyOn({}, { container: 'other' })).toMatch(/seccomp=.*systempaths=unconfined$/);
  expect(remedyOn({}, { container: 'kubernetes' })).toContain('`sandbox` component');
  expect(await paste(remedyOn(APPARMOR, { container: 'other' }))).toContain(
    'kernel.apparmor_restrict_unprivileged_userns=0',
  );
});
