import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shortageBehind } from '@bloom/contracts';
import { describeWith, findProgram, scratchFolder } from '@bloom/testing';
import { expect, it, vi } from 'vitest';
import { obtainBubblewrap, willUnpackBubblewrap } from './bubblewrap/program.ts';
import { sandboxSupport } from './support.ts';

/** A PATH with these of the machine's programs, and a `bwrap` that is this script. */
function pathWith(script, programs = ['nsenter', 'prlimit']) {
  const folder = scratchFolder();
  for (const name of programs) symlinkSync(findProgram(name), join(folder, name));
  if (script) writeFileSync(join(folder, 'bwrap'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return folder;
}
const TOO_OLD = 'echo bubblewrap 0.6.1';

it('says that another system has no sandbox', async () => {
  expect((await sandboxSupport({}, 'freebsd')).problem).toContain('needs Linux');
});

describeWith('bwrap', 'the trial of the sandbox', (bubblewrap) => {
  const problemOn = async (path) => (await sandboxSupport({ path })).problem;

  it('passes over a bubblewrap that is too old, for the one that Bloom fetched', async () => {
    const path = pathWith(TOO_OLD);
    expect(await problemOn(path)).toMatch(/no bubblewrap of 0\.7 or later.*install/);
    const cache = pathWith(null, ['bwrap']);
    const confiner = join(cache, 'bwrap');
    expect(await sandboxSupport({ path, cache })).toMatchObject({ available: true, confiner });
  });

  it('names what is missing of util-linux', async () => {
    expect(await problemOn(pathWith(null, ['bwrap', 'nsenter']))).toMatch(/prlimit.*util-linux/);
  });

  it.each([
    ['a network', '--unshare-net'],
    ['a /proc', '--proc'],
  ])('fails where bubblewrap is refused %s, and gives its reason', async (_, flag) => {
    const refuse = `case " $* " in *" ${flag} "*) echo "bwrap: not permitted" >&2; exit 1; esac`;
    expect(await problemOn(pathWith(`${refuse}; exec ${bubblewrap} "$@"`))).toMatch(
      /cannot make a sandbox here \(.*bwrap: not permitted\)\. \w/,
    );
  });

  it('does not pass a limit on namespaces off as a full disk', async () => {
    const walls = '--unshare-user --uid 1000 --disable-userns --cap-drop ALL --dev-bind / /';
    const problem = await problemOn(pathWith(`exec ${bubblewrap} ${walls} -- ${bubblewrap} "$@"`));
    expect(problem).toContain('namespace failed');
    expect(shortageBehind(new Error(problem))).toBeUndefined();
  });

  it('fails where what bubblewrap starts may hold no capability', async () => {
    const without = `for a; do shift; case $a in --cap-add|CAP_*) ;; *) set -- "$@" "$a"; esac; done`;
    expect(await problemOn(pathWith(`${without}; exec ${bubblewrap} "$@"`))).toContain('EACCES');
  });

  describeWith('apt-get', 'on Debian and Ubuntu', () => {
    it('passes with the package, which Bloom unpacks once', async () => {
      const where = { path: pathWith(TOO_OLD), cache: join(scratchFolder(), 'my programs') };
      const tell = vi.fn();
      expect(await willUnpackBubblewrap(where)).toBe(true);
      const { path } = await obtainBubblewrap({ ...where, tell });
      expect(readdirSync(where.cache)).toEqual(['bwrap']);
      expect(await sandboxSupport(where)).toMatchObject({ available: true, confiner: path });

      await obtainBubblewrap({ ...where, tell });
      expect(tell).toHaveBeenCalledOnce();
      expect(await willUnpackBubblewrap(where)).toBe(false);
    });
  });
});
