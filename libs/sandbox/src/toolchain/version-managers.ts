import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Variables } from '../environment.ts';
import { readText } from '../files.ts';
import type { Host } from '../host.ts';
import { upwardsFrom } from '../view/paths.ts';
import { foldersAround, owners, type Part, type Site } from './part.ts';
import { readToml } from './toml.ts';

/** Each manager's home, the file in which it looks for a version, and the variable that outranks that. */
const VERSION_FILES = [
  ['PYENV_ROOT', '.python-version', 'PYENV_VERSION'],
  ['RBENV_ROOT', '.ruby-version', 'RBENV_VERSION'],
] as const;

const RustupSettings = z.object({ overrides: z.record(z.string(), z.string()).default({}) });

export const shimFolders = ({ variables }: Host) =>
  ['PYENV_ROOT', 'RBENV_ROOT', 'ASDF_DATA_DIR', 'MISE_DATA_DIR'].flatMap((name) =>
    variables[name] ? [join(variables[name], 'shims')] : [],
  );

const wordsByLine = (text: string | null) =>
  (text ?? '')
    .split('\n')
    .map((line) => line.replace(/#.*/, '').trim().split(/\s+/))
    .filter(([word]) => word);

/** The version that pyenv or rbenv finds in a file which git ignores, or which lies above the checkout. */
export function versionFiles(site: Site, earlier: Required<Part>): Part {
  const variables: Variables = {};
  for (const [home, file, name] of VERSION_FILES) {
    if (!site.host.variables[home] || earlier.variables[name] || existsSync(join(site.cwd, file)))
      continue;
    const nearest = foldersAround(site)
      .map((folder) => join(folder, file))
      .find(existsSync);
    const versions = wordsByLine(readText(nearest ?? '')).map(([version]) => version);
    if (versions.length > 0) variables[name] = versions.join(':');
  }
  return { variables };
}

/** asdf and mise take a tool's version from the nearest `.tool-versions` that has it, and last from HOME's. */
export function asdf(site: Site): Part {
  const { host, isOperators } = site;
  if (!host.variables.ASDF_DATA_DIR && !host.variables.MISE_DATA_DIR) return {};
  const lines = foldersAround(site)
    .toReversed()
    .flatMap((folder) => wordsByLine(readText(join(folder, '.tool-versions'))));
  const nearest = new Map(lines.map((words) => [words[0], `${words.join(' ')}\n`]));
  const settings = readText(owners(host, '$ASDF_CONFIG_FILE') || owners(host, '.asdfrc'));
  // Its other lines are hooks: commands of the owner's, for the owner's shell.
  const legacy = isOperators && /^\s*legacy_version_file\s*=.*$/m.exec(settings ?? '')?.[0];
  return {
    home: {
      ...(nearest.size > 0 && { '.tool-versions': { text: [...nearest.values()].join('') } }),
      ...(legacy && { '.asdfrc': { text: `${legacy}\n` } }),
    },
  };
}

/** `rustup override set` is kept by the checkout's path. */
export function rustup(site: Site, earlier: Required<Part>): Part {
  const { host, checkout, cwd } = site;
  const home = host.variables.RUSTUP_HOME;
  if (!home || !checkout.path || earlier.variables.RUSTUP_TOOLCHAIN) return {};
  const { overrides = {} } = readToml(join(home, 'settings.toml'), RustupSettings, site) ?? {};
  // The repo's own file is nearer than an override of a folder above it.
  const pins = ['rust-toolchain', 'rust-toolchain.toml'].some((file) =>
    existsSync(join(cwd, file)),
  );
  const folders = pins ? [checkout.path] : upwardsFrom(checkout.path);
  const toolchain = folders.map((folder) => overrides[folder]).find(Boolean);
  return toolchain ? { variables: { RUSTUP_TOOLCHAIN: toolchain } } : {};
}
