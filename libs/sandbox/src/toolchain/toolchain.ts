import { createHash, randomUUID } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Variables } from '../environment.ts';
import { pathsIn } from '../files.ts';
import { type HomeFiles, placeFiles } from '../home-files.ts';
import type { Host } from '../host.ts';
import { isWithin, isWithinAny, realPath } from '../view/paths.ts';
import { buildVariables } from './build-variables.ts';
import { Checkout } from './checkout.ts';
import { furnishHome } from './home.ts';
import { mise } from './mise.ts';
import { nvm } from './nvm.ts';
import { corepack, maven, pnpm } from './package-managers.ts';
import type { Part, Site } from './part.ts';
import { python } from './python.ts';
import { ownersDestinations, registries } from './registries/registries.ts';
import { searchPathAt } from './search-path.ts';
import { asdf, rustup, shimFolders, versionFiles } from './version-managers.ts';

export interface ToolchainOptions {
  /** The owner's checkout of the repo, if there is a repo. */
  checkout?: string;
  /** Only the operator's repos get the configuration and the tokens of the machine's owner. */
  isOperators: boolean;
  /** Bloom's own, for what it makes for this HOME. It lasts as long as the HOME does. */
  folder: string;
  warn(message: string): void;
}

/** All that one program gets of the owner's toolchain. */
export interface Equipment {
  variables: Variables;
  searchPath: string[];
  read: string[];
  hidden: string[];
  /** Bloom's folder of scripts on `searchPath`, if there are any. */
  wrappers: string[];
  copies: Record<string, string>;
  /** What `install` puts in the HOME and in the caches. */
  files: HomeFiles[];
  relocate(variables: Variables): Variables;
  /** Puts the files in place. What it returns takes the tokens out again, once the program has ended. */
  install(): () => void;
}

type Where = Pick<Site, 'host' | 'cwd' | 'home' | 'cache'> & { confined: boolean };

/** Where two set the same thing, the later wins. */
const PARTS = [
  buildVariables,
  python,
  versionFiles,
  asdf,
  mise,
  nvm,
  rustup,
  corepack,
  maven,
  registries,
  pnpm,
];

/** Makes the owner's compilers, version managers and registries work in one workspace. */
export class Toolchain {
  /** Bloom's own PATH, without the folders that the workspace's programs can write. */
  readonly machinePath: string[];

  constructor(
    private readonly where: Where,
    private readonly options?: ToolchainOptions,
  ) {
    const { host, cwd, home, cache } = where;
    this.machinePath = host.searchPath.filter((folder) => !isWithinAny(folder, [cwd, home, cache]));
  }

  /** It is worked out for each program, since the owner's files and the workspace's both change. */
  for(
    program: { isSetup?: boolean; isBlooms?: boolean; isGated?: boolean },
    granted: string[],
  ): Equipment {
    const { options, where } = this;
    if (!options || program.isBlooms) return this.#bare();
    const checkout = new Checkout(options.checkout, where.cwd, where.host.ownerHome);
    const { isSetup = false, isGated } = program;
    const site: Site = { ...where, ...options, checkout, granted, isSetup, isGated };
    const part = partsAt(site);
    const wrappers = Object.keys(part.wrappers).length > 0 ? [join(options.folder, 'bin')] : [];
    const copies = where.confined ? shimCopies(site, options.folder) : {};
    return {
      variables: part.variables,
      searchPath: searchPathAt(site, [...wrappers, ...part.searchPath]),
      read: part.read.filter((path) => mayShow(path, where.host)),
      hidden: part.hidden,
      wrappers,
      copies,
      files: [part.home, part.cache],
      relocate: (variables) =>
        Object.fromEntries(
          Object.entries(variables).map(([name, value]) => [name, checkout.relocate(value)]),
        ),
      install() {
        makeWrappers(join(options.folder, 'bin'), part.wrappers);
        for (const [shims, copy] of Object.entries(copies)) copyOnce(shims, copy);
        placeFiles(site.cache, part.cache, { overwrite: site.isSetup });
        return furnishHome(site, part.home, () => partsAt({ ...site, isSetup: false }).home);
      },
    };
  }

  /** The hosts that the owner's own settings name, such as a company's registry. */
  destinations(): string[] {
    const { options, where } = this;
    return options ? ownersDestinations(where.host, options.isOperators) : [];
  }

  #bare(): Equipment {
    // A shim runs whichever version the workspace's own files ask for.
    const isShims = (folder: string) => Number(basename(folder) === 'shims');
    return {
      ...{ variables: {}, read: [], hidden: [], wrappers: [], copies: {}, files: [] },
      searchPath: this.machinePath.toSorted((a, b) => isShims(a) - isShims(b)),
      relocate: (variables) => variables,
      install: () => () => undefined,
    };
  }
}

function partsAt(site: Site): Required<Part> {
  const all: Required<Part> = {
    variables: {},
    searchPath: [],
    read: [],
    hidden: [],
    home: {},
    cache: {},
    wrappers: {},
  };
  for (const partFor of PARTS) {
    const part = partFor(site, all);
    for (const list of ['searchPath', 'read', 'hidden'] as const)
      all[list].push(...(part[list] ?? []));
    for (const map of ['variables', 'home', 'cache', 'wrappers'] as const)
      Object.assign(all[map], part[map]);
  }
  return all;
}

/** A variable that names the home, a repo or a folder of repos is no reason to show all that is there. */
function mayShow(path: string, { ownerHome }: Host): boolean {
  const real = realPath(path);
  if (!real || isWithinAny(real, ['/proc', '/dev']) || real === '/tmp') return false;
  const personal = ['.local/share', '.config'].map((name) => join(ownerHome, name));
  if (personal.some((folder) => isWithin(realPath(folder) ?? folder, real))) return false;
  if (isWithin(realPath(ownerHome) ?? ownerHome, real)) return false;
  return ![real, ...pathsIn(real)].some((folder) => existsSync(join(folder, '.git')));
}

function makeWrappers(folder: string, scripts: Record<string, string>): void {
  const files = Object.entries(scripts).map(
    ([name, text]) => [name, { text, isProgram: true }] as const,
  );
  if (files.length > 0) mkdirSync(folder, { recursive: true, mode: 0o700 });
  placeFiles(folder, Object.fromEntries(files), { overwrite: true });
}

/** A version manager rewrites its shims after an install, and fails the install if it cannot. */
function shimCopies({ host, granted }: Site, folder: string): Record<string, string> {
  const folders = shimFolders(host).filter((shims) => !isWithinAny(shims, granted));
  return Object.fromEntries(
    folders
      .flatMap((shims) => realPath(shims) ?? [])
      .map((shims) => {
        // The copy is the programs' to write, so a newer one is made beside it, and never over it.
        const listing = createHash('sha256').update([shims, ...pathsIn(shims, /^[^.]/)].join('\0'));
        return [shims, join(folder, `shims-${listing.digest('hex').slice(0, 16)}`)];
      }),
  );
}

function copyOnce(shims: string, copy: string): void {
  if (existsSync(copy)) return;
  const draft = `${copy}.${randomUUID()}`;
  // A hidden file there is the lock of a rehash that is under way.
  const filter = (path: string) => !basename(path).startsWith('.');
  cpSync(shims, draft, { recursive: true, verbatimSymlinks: true, filter });
  renameSync(draft, copy);
}
