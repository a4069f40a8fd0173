import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, resolve } from 'node:path';
import type { Grants } from '@bloom/contracts';
import which from 'which';
import { cacheVariables, pick } from './environment.ts';
import { linkIntoHome } from './home-links.ts';
import type { Host } from './host.ts';
import { ProcessTree } from './processes/trees.ts';
import { accessIn, bubblewrapArguments, type View } from './view/mounts.ts';
import { isWithin, isWithinAny, realPath } from './view/paths.ts';
import { credentialPaths, SYSTEM_FOLDERS } from './view/system.ts';
import { programPaths } from './view/toolchains.ts';

export interface SandboxOptions {
  host: Host;
  /** Null confines nothing. The environment, the private HOME and the ending of trees still hold. */
  bubblewrap: string | null;
  /** Programs start here. It is writable, as are `home` and `cache`. */
  cwd: string;
  home: string;
  cache: string;
  /** Where the running processes are written down. It must be out of their reach. */
  records: string;
  read?: readonly string[];
  /** Parts of `cwd` that stay read-only. */
  readOnly?: readonly string[];
  /** Kept from view even inside a folder that is shown. */
  hidden?: readonly string[];
  /** Bloom's own data. It is hidden, and no command line that names a file in it shows that file. */
  data?: string;
  /** Folders that come first on PATH. */
  programs?: readonly string[];
  env?: Record<string, string>;
  grants?: Partial<Grants>;
}

export interface Program {
  argv: readonly string[];
  env?: Record<string, string>;
  grants?: Partial<Grants>;
  /** It is a repo's `setup`: the one program that gets the owner's tokens for package registries. */
  isSetup?: boolean;
  /** Pipes to open after the standard three. */
  extraPipes?: number;
}

/** Starts programs in one folder with only what they are allowed, and ends all that they start. */
export class Sandbox {
  readonly confined: boolean;
  readonly writable: string[];
  readonly readOnly: string[];
  readonly #trees = new Set<ProcessTree>();

  constructor(private readonly options: SandboxOptions) {
    const { bubblewrap, cwd, home, cache, records, grants } = options;
    for (const folder of [home, cache, records])
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.confined = bubblewrap !== null;
    this.writable = [cwd, home, cache, ...this.#expand(grants?.write)];
    this.readOnly = [...(options.readOnly ?? [])];
  }

  launch(program: Program): ChildProcessWithoutNullStreams {
    const { host, bubblewrap, cwd, home, records, grants } = this.options;
    const read = this.#expand(grants?.read, program.grants?.read);
    const write = this.#expand(grants?.write, program.grants?.write);
    for (const path of [...read, ...write]) linkIntoHome(path, host.ownerHome, home);

    const wrapper = bubblewrap
      ? [bubblewrap, ...bubblewrapArguments(this.#view(program.argv, read, write), cwd)]
      : [];
    // The environment passes through bubblewrap's own, since anyone can read a command line.
    const tree = new ProcessTree(records, [...wrapper, ...program.argv], {
      cwd,
      env: this.#environment(program),
      wrapped: this.confined,
      extraPipes: program.extraPipes ?? 0,
    });
    this.#trees.add(tree);
    return tree.child;
  }

  /** Whether an absolute path exists on this machine, and a program in this sandbox cannot see it. */
  hides(path: string): boolean {
    return existsSync(path) && ['hidden', 'scratch'].includes(this.#accessTo(path));
  }

  /** Whether the sandbox lets a program write or create an absolute path. File modes may still not. */
  mayWrite(path: string): boolean {
    return ['write', 'scratch'].includes(this.#accessTo(path));
  }

  /** The command lines of every process that runs in it now. */
  commands(): string[] {
    return [...this.#trees].flatMap((tree) => tree.commands());
  }

  /** Resolves once every process launched so far is gone, with all that it started. */
  async endProcesses(): Promise<void> {
    await Promise.all(
      [...this.#trees].map((tree) => tree.end().then(() => this.#trees.delete(tree))),
    );
  }

  #accessTo(path: string) {
    if (!this.confined) return 'write';
    const { read, write } = this.options.grants ?? {};
    return accessIn(this.#view([], this.#expand(read), this.#expand(write)), path);
  }

  #environment(program: Program): Record<string, string> {
    const { host, home, cache, programs = [], grants, env } = this.options;
    return {
      ...host.variables,
      ...cacheVariables(cache),
      ...(this.confined && { TMPDIR: '/tmp' }),
      ...env,
      ...pick(host.env, [...(grants?.env ?? []), ...(program.grants?.env ?? [])]),
      HOME: home,
      PATH: [...programs, ...host.searchPath].join(delimiter),
      ...program.env,
    };
  }

  #view(argv: readonly string[], grantedRead: string[], grantedWrite: string[]): View {
    const { host, cwd, home, cache, data, read = [], programs = [], hidden = [] } = this.options;
    const own = [cwd, home, cache];
    const credentials = [...credentialPaths(host.ownerHome), ...(data ? [data] : [])];
    const tools = host.tools.filter((path) => !isWithinAny(path, [...hidden, ...credentials]));
    const named = this.#filesNamedIn(argv)
      .filter((file) => !isWithinAny(file, [...own, ...grantedWrite, ...credentials]))
      .flatMap((file) => programPaths(file, host.ownerHome));
    // A path that passes through the agent's own folders leads wherever the agent likes.
    const trusted = (path: string) => !isWithinAny(path, own);
    const inCwd = (path: string) => isWithin(realPath(path) ?? path, realPath(cwd) ?? cwd);
    return {
      read: [...SYSTEM_FOLDERS, ...tools, ...named, ...programs, ...read, ...grantedRead].filter(
        trusted,
      ),
      write: [...own, ...grantedWrite.filter(trusted)],
      hidden: [host.ownerHome, ...credentials, ...hidden].filter((path) => path !== '/'),
      readOnly: this.readOnly.filter(inCwd),
    };
  }

  /** The program, and any script that it is given by its full path, as in `sh /opt/agent.sh`. */
  #filesNamedIn([name = '', ...args]: readonly string[]): string[] {
    const path = this.options.host.searchPath.join(delimiter);
    const program = name.includes('/') ? name : which.sync(name, { path, nothrow: true });
    return [program ?? '', ...args]
      .filter((word) => isAbsolute(word) && realPath(word) && statSync(word).isFile())
      .map((file) => resolve(file));
  }

  #expand(...lists: (readonly string[] | undefined)[]): string[] {
    const { ownerHome } = this.options.host;
    const paths = lists.flatMap((list) => list ?? []);
    return paths.map((path) => resolve(ownerHome, path.replace(/^~(?=\/|$)/, '.')));
  }
}
