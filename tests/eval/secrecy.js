// Before anything is built, a probe in each contestant's sandbox looks for the hidden tests.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ASSETS, ROOT } from './cases.js';
import { openCleanBloom, runAsClaude } from './contestants.js';
import { createRepo } from './repos.js';

/** Bloom's own history holds the cases too. */
const SECRET_PATHS = [ASSETS, join(ROOT, '.git')];

const probeFor = (paths) => `
const seen = ${JSON.stringify(paths)}.filter(require('node:fs').existsSync);
for (const path of seen) console.log('It can read ' + path);
process.exitCode = seen.length;
`;

const PROBES = {
  async bloom(path, setting) {
    const bloom = openCleanBloom(setting, {
      verify_retries: 0,
      repos: [{ name: 'probe', path, verify: 'node probe.cjs' }],
    });
    try {
      return await bloom.run(['doctor', '--repo', path]);
    } finally {
      await bloom.run(['down']);
    }
  },
  claude: (path, setting) => runAsClaude(['node', 'probe.cjs'], path, setting),
};

/** Throws unless the contestant's sandbox works, and shows none of `paths`. */
export async function checkSecrecy(contestant, setting, paths = SECRET_PATHS) {
  const source = join(setting.folder, 'source');
  mkdirSync(source, { recursive: true });
  writeFileSync(join(source, 'probe.cjs'), probeFor(paths));
  const repo = await createRepo(source, join(setting.folder, 'repo'));
  const { failed, message } = await PROBES[contestant](repo, setting);
  if (!failed) return;
  throw new Error(
    `Nothing was run, as the hidden tests may be readable by ${contestant}. The eval needs Linux with bubblewrap, ` +
      `and a checkout of Bloom outside the system's folders and those on PATH.\n${message}`,
  );
}
