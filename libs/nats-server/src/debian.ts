import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

/** The system's hooks maintain the system's lists, and are not for these. */
const NO_HOOKS = ['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success']
  .map((hook) => `#clear APT::Update::${hook};\n`)
  .join('');

/**
 * Takes `nats-server` out of the system's package and leaves it in `cache`. apt checks the
 * signatures as ever, but keeps its lists in a folder of ours: so it needs no root, works on a new
 * machine that has no lists, and changes nothing outside `cache`.
 */
export async function unpackDebianPackage(cache: string): Promise<void> {
  await mkdir(cache, { recursive: true });
  const work = await mkdtemp(join(cache, 'apt-'));
  try {
    await mkdir(join(work, 'lists/partial'), { recursive: true });
    await writeFile(join(work, 'apt.conf'), NO_HOOKS);
    const settings = Object.entries({
      'Dir::State::Lists': join(work, 'lists'),
      'Dir::Cache': work,
      'Acquire::Languages': 'none',
      // As root, apt would download as a user who cannot reach this folder.
      'APT::Sandbox::User': process.getuid?.() === 0 ? userInfo().username : '_apt',
    }).flatMap(([name, value]) => ['-o', `${name}=${value}`]);
    const options = { cwd: work, stdin: 'ignore', timeout: 10 * 60_000 } as const;
    const apt = (...args: string[]) =>
      execa('apt-get', ['-qq', '-c', 'apt.conf', ...settings, ...args], {
        ...options,
        reject: false,
      });

    // One broken source fails the update, though the source that we need may be fine.
    const updated = await apt('update');
    const downloaded = await apt('download', 'nats-server');
    const archive = (await readdir(work)).find((name) => name.endsWith('.deb'));
    if (!archive) throw new Error([updated.stderr, downloaded.stderr].join('\n').trim());

    await execa('dpkg-deb', ['--extract', archive, 'package'], options);
    const files = await readdir(join(work, 'package'), { recursive: true });
    const program = files.find((file) => /^usr\/s?bin\/nats-server$/.test(file));
    if (!program) throw new Error(`${archive} holds no nats-server`);
    await rename(join(work, 'package', program), join(cache, 'nats-server'));
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}
