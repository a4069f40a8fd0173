import { join } from 'node:path';
import { readText } from '../files.ts';
import { isWithin } from '../view/paths.ts';
import { linksBelow, owners, type Part, type Site } from './part.ts';

const IS_MAC = process.platform === 'darwin';

/** The folder of one version, not that of a download under way. */
const VERSION = /^\d[\da-z.+-]*$/;

/** Where pnpm has its settings, from a HOME. */
export const PNPM_SETTINGS = IS_MAC ? 'Library/Preferences/pnpm' : '.config/pnpm';

/** The package managers that corepack has downloaded, and the owner's choice among them. */
export function corepack({ host, isOperators }: Site): Part {
  if (!isOperators) return {};
  const from = owners(host, '$COREPACK_HOME') || owners(host, '$XDG_CACHE_HOME/node/corepack');
  const into = 'xdg/node/corepack';
  const text = readText(join(from, 'lastKnownGood.json'));
  return {
    read: [join(from, 'v1')],
    cache: {
      ...linksBelow(join(from, 'v1'), join(into, 'v1'), VERSION),
      ...(text !== null && { [join(into, 'lastKnownGood.json')]: { text } }),
    },
  };
}

export function pnpm({ host, cache, isOperators }: Site, earlier: Required<Part>): Part {
  // Left to choose, pnpm sees that the workspace is a mount of its own, and makes a store in it.
  const store = join(cache, 'pnpm/store');
  const rc = earlier.home[join(PNPM_SETTINGS, 'rc')];
  const settings = rc && 'text' in rc ? rc : { text: '' };
  const usual = IS_MAC ? 'Library/pnpm' : '$XDG_DATA_HOME/pnpm';
  // The versions of itself that it has downloaded for a repo's `packageManager`.
  const versions = join(owners(host, '$PNPM_HOME') || owners(host, usual), '.tools');
  return {
    // Version 11 reads the variable, and earlier ones the file.
    variables: { pnpm_config_store_dir: store },
    home: {
      [join(PNPM_SETTINGS, 'rc')]: {
        ...settings,
        text: `${settings.text}store-dir=${JSON.stringify(store)}\n`,
      },
    },
    ...(isOperators && { read: [versions], cache: linksBelow(versions, 'pnpm/.tools', VERSION) }),
  };
}

/** Java takes the home from the account and not from HOME, so Maven would look in the owner's. */
export function maven({ host, home, cache, granted }: Site, { variables }: Required<Part>): Part {
  const repository = owners(host, '.m2/repository');
  const isGranted = granted.some((path) => path !== host.ownerHome && isWithin(repository, path));
  const flags = [
    `-Duser.home=${home}`,
    ...(isGranted ? [] : [`-Dmaven.repo.local=${join(cache, 'maven')}`]),
  ];
  // Maven splits this variable at every space, quoted or not.
  const usable = flags.filter((flag) => !/\s/.test(flag));
  return { variables: { MAVEN_OPTS: [variables.MAVEN_OPTS ?? '', ...usable].join(' ').trim() } };
}
