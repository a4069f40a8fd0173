import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { pathsIn, readText } from '../files.ts';
import type { HomeFiles } from '../home-files.ts';
import { basePythonOf, programPaths } from '../view/toolchains.ts';
import { linksBelow, owners, type Part, shellWord, type Site } from './part.ts';

const UV_PYTHONS = '.local/share/uv/python';

export function python(site: Site, { variables }: Required<Part>): Part {
  const { host, home, isOperators } = site;
  // pip installs there when it cannot write beside its Python.
  const searchPath = [join(home, '.local/bin')];
  if (!isOperators) return { searchPath };

  const venv = checkoutVenv(site);
  const user = userSites(site);
  const ofUv = owners(host, '$UV_PYTHON_INSTALL_DIR') || owners(host, '$XDG_DATA_HOME/uv/python');
  const imported = [
    ...editableInstalls(site, user.read),
    ...(variables.PYTHONPATH ? [variables.PYTHONPATH] : []),
  ];
  return {
    searchPath,
    wrappers: venv.wrappers,
    variables: imported.length > 0 ? { PYTHONPATH: imported.join(delimiter) } : {},
    read: [...(venv.read ?? []), ...user.read, ofUv],
    home: { ...user.home, ...linksBelow(ofUv, UV_PYTHONS) },
  };
}

/**
 * Until `setup` has made the workspace's venv, `python` is the one that the owner's was made from.
 * The script looks again each time, because a shell remembers where it first found a program.
 */
function checkoutVenv({ host, checkout }: Site): Part {
  for (const folder of host.searchPath) {
    const moved = checkout.inWorkspace(folder);
    const base = moved && basePythonOf(dirname(folder));
    if (!moved || !base) continue;
    const scripts = pathsIn(folder, /^python[\d.]*$/).map((path) => {
      const own = shellWord(join(moved, basename(path)));
      const script = `#!/bin/sh\n[ -x ${own} ] && exec ${own} "$@"\nexec ${shellWord(base)} "$@"\n`;
      return [basename(path), script] as const;
    });
    const read = [dirname(base), ...programPaths(base, host.ownerHome)];
    return { wrappers: Object.fromEntries(scripts), read };
  }
  return {};
}

const packageFoldersOf = (prefix: string) =>
  pathsIn(join(prefix, 'lib'), /^python/).flatMap((lib) => pathsIn(lib, /^(site|dist)-packages$/));

/** What `pip install --user` installed. The HOME's own user site stays writable, and comes first. */
function userSites({ host }: Site): { read: string[]; home: HomeFiles } {
  const bases = [
    [owners(host, '$PYTHONUSERBASE') || owners(host, '.local'), '.local'],
    ...pathsIn(owners(host, 'Library/Python')).map((base) => [
      base,
      relative(host.ownerHome, base),
    ]),
  ] as [base: string, inHome: string][];
  const sites = bases.flatMap(([base, inHome]) =>
    packageFoldersOf(base).map((path) => {
      const text = `import site; site.addsitedir(${JSON.stringify(path)})\n`;
      return { path, file: [join(inHome, relative(base, path), 'owner.pth'), { text }] as const };
    }),
  );
  return {
    read: sites.map(({ path }) => path),
    home: Object.fromEntries(sites.map(({ file }) => file)),
  };
}

/**
 * After `pip install -e .`, a Python outside the checkout imports the checkout's files. These are the
 * same folders in the workspace: on PYTHONPATH, they are found first.
 */
function editableInstalls({ host, checkout }: Site, userSites: string[]): string[] {
  const { PYENV_ROOT, MISE_DATA_DIR, ASDF_DATA_DIR } = host.variables;
  const managed = [
    PYENV_ROOT && join(PYENV_ROOT, 'versions'),
    ...[MISE_DATA_DIR, ASDF_DATA_DIR].map((data) => data && join(data, 'installs/python')),
  ].flatMap((folder) => (folder && existsSync(folder) ? pathsIn(folder) : []));
  const prefixes = new Set([...host.searchPath.map((folder) => dirname(folder)), ...managed]);
  const sites = [...prefixes]
    .filter((prefix) => !checkout.inWorkspace(prefix))
    .flatMap(packageFoldersOf);
  const folders = [...sites, ...userSites]
    .flatMap((folder) => pathsIn(folder, /\.pth$|^__editable__.*_finder\.py$/))
    .flatMap(importedFolders);
  return [...new Set(folders.flatMap((folder) => checkout.inWorkspace(folder) ?? []))];
}

/** A `.pth` file lists folders. setuptools' finder has a line that maps each package to its own. */
function importedFolders(file: string): string[] {
  const text = readText(file) ?? '';
  if (file.endsWith('.pth'))
    return text
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => isAbsolute(line));
  const mapping = /^MAPPING\b.*$/m.exec(text)?.[0] ?? '';
  return [...mapping.matchAll(/'([\w.]+)': '(\/[^']+)'/g)].map(([, name = '', path = '']) =>
    join(path, ...name.split('.').map(() => '..')),
  );
}
