import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathsIn, readText } from '../files.ts';
import { isWithin, realPath } from '../view/paths.ts';
import { foldersAround, type Part, type Site } from './part.ts';

/** nvm is a shell function, which `sh -c` does not have. As a program it cannot change its caller's PATH. */
const NVM_PROGRAM = `#!/usr/bin/env bash
before=$(command -v node)
. "$NVM_DIR/nvm.sh" --no-use
nvm "$@" || exit
[ "$(command -v node)" = "$before" ] && exit
echo "nvm cannot change this shell's Node. Name the version in .nvmrc, or run: . \\"\\$NVM_DIR/nvm.sh\\" && nvm $*" >&2
exit 1
`;

/** More than any real chain, such as default, lts/*, lts/iron. It ends a circle. */
const MAX_ALIASES = 10;

const NEWEST = 'v';

/** Does what `nvm use` would do in the workspace, among the versions that are installed. */
export function nvm(site: Site): Part {
  const { host, cwd } = site;
  const folder = host.variables.NVM_DIR;
  if (!folder || !existsSync(join(folder, 'nvm.sh'))) return {};
  const installed = pathsIn(join(folder, 'versions/node'), /^v\d/).sort((a, b) =>
    b.localeCompare(a, 'en', { numeric: true }),
  );
  const wanted = versionNamed(nvmrcOf(site), folder);
  const fitting = installed.filter(
    (path) => wanted !== null && `${basename(path)}.`.startsWith(wanted),
  );
  // Any version fits `node`, which means the newest.
  const active =
    wanted !== NEWEST && fitting.find((path) => host.searchPath.includes(join(path, 'bin')));
  return {
    searchPath: fitting[0] && !active ? [join(fitting[0], 'bin')] : [],
    wrappers: { nvm: NVM_PROGRAM },
    home: isWithin(folder, cwd) ? {} : { '.nvm': { link: folder } },
    // `npm config set --global` writes tokens there.
    hidden: installed.map((path) => join(path, 'etc/npmrc')),
  };
}

function nvmrcOf(site: Site): string {
  const own = realPath(join(site.cwd, '.nvmrc'));
  const inWorkspace = own && isWithin(own, realPath(site.cwd) ?? site.cwd) ? [own] : [];
  const files = [...inWorkspace, ...foldersAround(site).map((folder) => join(folder, '.nvmrc'))];
  const lines =
    files
      .map((file) => readText(file))
      .find((text) => text !== null)
      ?.split('\n') ?? [];
  return (
    lines
      .map((line) => line.replace(/#.*/, '').trim())
      .find((line) => line && !line.includes('=')) ?? ''
  );
}

/** How the folders of the versions that fit begin, as `v20.` does. Null if the name means none. */
function versionNamed(given: string, folder: string): string | null {
  let name = given;
  for (let step = 0; step < MAX_ALIASES; step++) {
    if (/^v?\d+(\.\d+){0,2}$/.test(name)) return `v${name.replace(/^v/, '')}.`;
    if (name === 'node' || name === 'stable') return NEWEST;
    if (!/^(lts\/)?[\w*][\w.-]*$/.test(name)) return null;
    name =
      readText(
        join(folder, 'alias', name.startsWith('lts/') ? name.toLowerCase() : name),
      )?.trim() ?? '';
  }
  return null;
}
