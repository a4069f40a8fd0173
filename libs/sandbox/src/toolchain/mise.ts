import { delimiter, dirname, join, resolve } from 'node:path';
import { stringify } from 'smol-toml';
import { z } from 'zod';
import { pathsIn } from '../files.ts';
import { isWithin, linkTarget, realPath } from '../view/paths.ts';
import { foldersAround, owners, type Part, type Site } from './part.ts';
import { readToml } from './toml.ts';

const Table = z.record(z.string(), z.unknown()).default({});

/** `env`, `tasks` and `hooks` are left out: a variable passes only when it is granted. */
const Config = z.object({
  tools: Table,
  alias: Table,
  tool_alias: Table,
  plugins: Table,
  settings: Table,
});
type Config = z.infer<typeof Config>;

const TrustedPaths = z.array(z.string()).catch([]);

/** Within one folder, a later file outranks an earlier one. */
const FILES = ['.config/mise.toml', 'mise.toml', '.mise.toml'];
const LOCAL_FILES = ['mise.local.toml', '.mise.local.toml'];

/** Settings that name the owner's paths, or that hold or fetch secrets. */
const PRIVATE_SETTING =
  /^(age|sops|github|gitlab|forgejo|url_replacements)|token|(file|dir|path)s?$/;

export function mise(site: Site): Part {
  const { host, cwd, isOperators } = site;
  const data = host.variables.MISE_DATA_DIR;
  const config = ownersConfig(site);
  const trusted = isOperators
    ? trustedAt(site, TrustedPaths.parse(config.settings.trusted_config_paths))
    : [];
  const shared = isOperators ? withoutPrivateSettings(config) : onlyVersions(config);
  const tables = Object.entries(shared).filter(([, table]) => Object.keys(table).length > 0);
  if (!data && tables.length + trusted.length === 0) return {};
  return {
    variables: {
      // With no sandbox it would go on up into the owner's home, and refuse the files there as untrusted.
      MISE_CEILING_PATHS: dirname(cwd),
      ...(trusted.length > 0 && { MISE_TRUSTED_CONFIG_PATHS: trusted.join(delimiter) }),
    },
    home:
      tables.length > 0
        ? { '.config/mise/config.toml': { text: stringify(Object.fromEntries(tables)) } }
        : {},
  };
}

function withoutPrivateSettings(config: Config): Record<string, object> {
  const settings = Object.entries(config.settings).filter(
    ([name, value]) => typeof value === 'boolean' || !PRIVATE_SETTING.test(name),
  );
  return { ...config, settings: Object.fromEntries(settings) };
}

/** A tool that is given as a table may have a private address, or variables, beside its version. */
function onlyVersions({ tools }: Config): Record<string, object> {
  const plain = Object.entries(tools).filter(([, given]) =>
    [given].flat().every((version) => typeof version === 'string'),
  );
  return { tools: Object.fromEntries(plain) };
}

/** All that applies in the checkout and that the workspace has no copy of, as one file. */
function ownersConfig(site: Site): Config {
  const { host, checkout } = site;
  const folder = owners(host, '$MISE_CONFIG_DIR') || owners(host, '$XDG_CONFIG_HOME/mise');
  const files = [
    ...pathsIn(join(folder, 'conf.d'), /\.toml$/),
    owners(host, '$MISE_GLOBAL_CONFIG_FILE') || join(folder, 'config.toml'),
    join(folder, 'config.local.toml'),
    ...foldersAround(site)
      .toReversed()
      .flatMap((at) =>
        [...(at === checkout.path ? [] : FILES), ...LOCAL_FILES].map((name) => join(at, name)),
      ),
  ];
  const merged = Config.parse({ tools: {}, alias: {}, tool_alias: {}, plugins: {}, settings: {} });
  for (const file of files) {
    const config = readToml(file, Config, site);
    for (const table of Config.keyof().options) Object.assign(merged[table], config?.[table]);
  }
  return merged;
}

/** The workspace's folders for those of the checkout that the owner trusts. */
function trustedAt({ host, checkout, cwd }: Site, inSettings: string[]): string[] {
  const state = owners(host, '$MISE_STATE_DIR') || owners(host, '$XDG_STATE_HOME/mise');
  // `mise trust` leaves a link to the one folder. A path in the settings covers all that is below it.
  const linked = pathsIn(join(state, 'trusted-configs')).flatMap((link) => linkTarget(link) ?? []);
  const listed = [...inSettings, ...(host.shell.MISE_TRUSTED_CONFIG_PATHS?.split(delimiter) ?? [])]
    .filter(Boolean)
    .map((path) => resolve(host.ownerHome, path.replace(/^~(?=\/|$)/, '.')));
  const { path } = checkout;
  if (path && listed.some((folder) => isWithin(path, realPath(folder) ?? folder))) return [cwd];
  const inWorkspace = (folder: string) =>
    isWithin(folder, cwd) ? folder : checkout.inWorkspace(folder);
  return [...new Set([...linked, ...listed].flatMap((folder) => inWorkspace(folder) ?? []))];
}
