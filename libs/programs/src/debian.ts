import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Needed } from './find.ts';

/** The system's hooks maintain the system's lists, and are not for these. */
const NO_HOOKS = ['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success']
  .map((hook) => `#clear APT::Update::${hook};\n`)
  .join('');

const OLD_DEBIAN = /^(bookworm|oldstable|oldoldstable)$/;
const NEWER_DEBIAN = 'trixie';
const DEBIAN_KEYS = '/usr/share/keyrings/debian-archive-keyring.gpg';

/** On Debian 12, the sources of Debian 13 at this machine's own mirrors. Elsewhere, none. */
async function newerSources(): Promise<string[]> {
  const format = '$(REPO_URI) $(RELEASE) $(COMPONENT)';
  const { stdout } = await execa(
    'apt-get',
    ['indextargets', '--no-release-info', '--format', format],
    { stdin: 'ignore' },
  );
  const targets = [...new Set(stdout.split('\n'))].map((line) => line.split(' '));
  return targets
    .filter(([, release = '', component]) => OLD_DEBIAN.test(release) && component === 'main')
    .map(([mirror]) => `deb [signed-by=${DEBIAN_KEYS}] ${mirror} ${NEWER_DEBIAN} main\n`);
}

/**
 * Takes the program out of the distribution's package and leaves it in `cache`. apt checks the
 * signatures as ever, but keeps its lists in a folder of ours: so it needs no root, works on a new
 * machine that has no lists, and changes nothing outside `cache`.
 */
export async function unpackDebianPackage(needed: Needed, cache: string): Promise<void> {
  await mkdir(cache, { recursive: true });
  const work = await mkdtemp(join(cache, 'apt-'));
  try {
    await mkdir(join(work, 'lists/partial'), { recursive: true });
    await writeFile(join(work, 'apt.conf'), NO_HOOKS);
    const sources = needed.isFromNewerDebian ? await newerSources() : [];
    await writeFile(join(work, 'newer.list'), sources.join(''));
    const settings = Object.entries({
      'Dir::State::Lists': join(work, 'lists'),
      'Dir::Cache': work,
      'Acquire::Languages': 'none',
      // As root, apt would download as a user who cannot reach this folder.
      'APT::Sandbox::User': process.getuid?.() === 0 ? userInfo().username : '_apt',
      ...(sources.length > 0 && {
        'Dir::Etc::SourceList': join(work, 'newer.list'),
        'Dir::Etc::SourceParts': '-',
        // These often hold a system to its own release.
        'Dir::Etc::Preferences': '-',
        'Dir::Etc::PreferencesParts': '-',
        'APT::Default-Release': NEWER_DEBIAN,
      }),
    }).flatMap(([name, value]) => ['-o', `${name}=${value}`]);
    const options = { cwd: work, stdin: 'ignore', timeout: 10 * 60_000 } as const;
    const apt = (...args: string[]) =>
      execa('apt-get', ['-qq', '-c', 'apt.conf', ...settings, ...args], {
        ...options,
        reject: false,
      });

    // One broken source fails the update, though the source that we need may be fine.
    const updated = await apt('update');
    const downloaded = await apt('download', needed.name);
    const archive = (await readdir(work)).find((name) => name.endsWith('.deb'));
    if (!archive) throw new Error([updated.stderr, downloaded.stderr].join('\n').trim());

    await execa('dpkg-deb', ['--extract', archive, 'package'], options);
    const files = await readdir(join(work, 'package'), { recursive: true });
    const program = files.find((file) => file.replace(/^usr\/s?bin\//, '/') === `/${needed.file}`);
    if (!program) throw new Error(`${archive} holds no ${needed.file}`);
    await rename(join(work, 'package', program), join(cache, needed.file));
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}
