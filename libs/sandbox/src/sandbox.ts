import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, relative, resolve } from 'node:path';
import type { Grants } from '@bloom/contracts';
import which from 'which';
import { type Bounds, boundsFrom, tmpBytes } from './bounds/bounds.ts';
import { gaugeFolders, gaugeMounts } from './bounds/tmp.ts';
import { BoundsWatch } from './bounds/watch.ts';
import type { Confined, Confinement } from './command.ts';
import { confine, isSeatbelt } from './confine.ts';
import { cacheVariables, pick, withProxy } from './environment.ts';
import { linkIntoHome } from './home-files.ts';
import type { Host } from './host.ts';
import { Connection } from './network/connection.ts';
import type { Network } from './network/network.ts';
import { commandsAmong, type RunningCommand } from './processes/commands.ts';
import { processTable } from './processes/table.ts';
import { ProcessTree } from './processes/trees.ts';
import { accessOnMac } from './seatbelt/command.ts';
import { type Equipment, Toolchain, type ToolchainOptions } from './toolchain/toolchain.ts';
import { accessIn, type View } from './view/mounts.ts';
import { isWithin, isWithinAny, realPath } from './view/paths.ts';
import { credentialPaths, SYSTEM_FOLDERS } from './view/system.ts';
import { programPaths } from './view/toolchains.ts';

export interface SandboxOptions {
  host: Host;
  /**
   * The path of `bwrap`, or of macOS's `sandbox-exec`. Null confines nothing, and the environment,
   * the private HOME and the ending of trees still hold.
   */
  confiner: string | null;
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
  /** In place of the usual ones. */
  bounds?: Partial<Bounds>;
  /** Without it, programs get what is on Bloom's PATH, and none of the owner's configuration. */
  toolchain?: ToolchainOptions;
}

export interface Program {
  argv: readonly string[];
  env?: Record<string, string>;
  /** Hosts are opened beforehand, through the sandbox's `connection`. */
  grants?: Partial<Omit<Grants, 'network'>>;
  /** It is a repo's `setup`: the one program that gets the owner's tokens for package registries. */
  isSetup?: boolean;
  /** It is one of Bloom's own scripts, which has no network and runs nothing that the workspace supplies. */
  isBlooms?: boolean;
  /**
   * It holds a model's key or sign-in, so it takes nothing that the workspace could supply: it has
   * this HOME, read-only, Bloom's own PATH, and none of the repo's or the toolchain's variables.
   */
  ownHome?: string;
  /** On macOS it may use the owner's keychain. */
  keychain?: boolean;
  /** What it alone is shown, or denied, beside all that the sandbox shows. */
  view?: Partial<Pick<View, 'read' | 'write' | 'hidden' | 'readOnly' | 'tmp'>>;
  /** Pipes to open after the standard three. */
  extraPipes?: number;
}

const viewOf = ({ ownHome, view: own = {} }: Program, usual: View): View => ({
  ...usual,
  read: [...usual.read, ...(own.read ?? []), ...(ownHome ? [ownHome] : [])],
  write: [...usual.write, ...(own.write ?? [])],
  hidden: [...usual.hidden, ...(own.hidden ?? [])],
  readOnly: [...(usual.readOnly ?? []), ...(own.readOnly ?? [])],
  tmp: own.tmp,
});

/** Starts programs in one folder with only what they are allowed, and ends all that they start. */
export class Sandbox {
  readonly confiner: string | null;
  readonly confined: boolean;
  readonly grantedHosts: readonly string[];
  readonly cache: string;
  readonly writable: string[];
  readonly readOnly: string[];
  /** Until it is connected, a confined program has no network at all. */
  connection: Connection | undefined;
  readonly #trees = new Set<ProcessTree>();
  readonly #clearings: (() => Promise<void>)[] = [];
  readonly #hasMounts: boolean;
  readonly #toolchain: Toolchain;
  readonly #bounds: Bounds;
  readonly #watch: BoundsWatch;
  readonly #gauged = new Set<string>();
  #usualView: View | undefined;

  constructor(private readonly options: SandboxOptions) {
    const { confiner, cwd, home, cache, records, grants } = options;
    for (const folder of [home, cache, records])
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.confiner = confiner;
    this.cache = cache;
    this.grantedHosts = grants?.network ?? [];
    this.confined = confiner !== null;
    this.#hasMounts = confiner !== null && !isSeatbelt(confiner);
    this.writable = [cwd, home, cache, ...this.#expand(grants?.write)];
    this.readOnly = [...(options.readOnly ?? [])];
    this.#toolchain = new Toolchain({ ...options, confined: this.confined }, options.toolchain);
    this.#bounds = boundsFrom(options.bounds);
    this.#watch = new BoundsWatch(this.#bounds);
  }

  /** Gives its programs a network, where they reach the owner's registries and what is granted. */
  async connect(network: Network, hosts = this.grantedHosts): Promise<Connection> {
    const connection = (this.connection = new Connection(network, () => this.#pids()));
    const named = network.isOpen ? [] : this.#toolchain.destinations();
    await connection.allow(named);
    await connection.grant(hosts);
    return connection;
  }

  launch(program: Program): ChildProcessWithoutNullStreams {
    const { cwd, records } = this.options;
    const { extraPipes = 0 } = program;
    const gaugeAt = this.#hasMounts ? 3 + extraPipes : undefined;
    const { argv, env, takeBack, temporary } = this.prepare(program, gaugeAt);
    try {
      const how = {
        cwd,
        env,
        extraPipes: extraPipes + (gaugeAt ? 2 : 0),
        wrapped: this.#hasMounts,
      };
      const tree = new ProcessTree(records, argv, how);
      this.#trees.add(tree);
      const { child } = tree;
      if (child.pid) {
        const mounts = gaugeAt ? gaugeMounts(child, gaugeAt, tmpBytes(this.#bounds)) : undefined;
        this.#watch.add(tree, mounts, this.#gaugeOnce(temporary));
      }
      return child.once(child.pid ? 'exit' : 'error', takeBack);
    } catch (error) {
      takeBack();
      throw error;
    }
  }

  /** The command that `launch` would run, for a library that must start the process itself. */
  prepare(
    program: Program,
    gaugeAt?: number,
  ): Confined & { /** Call it when the program has ended. */ takeBack: () => void } {
    const { host, confiner, cwd, home, grants } = this.options;
    const read = this.#expand(grants?.read, program.grants?.read);
    const write = this.#expand(grants?.write, program.grants?.write);
    const network = program.isBlooms ? undefined : this.connection?.network;
    const isGated = this.confined && !network?.isOpen;
    const equipment = this.#toolchain.for({ ...program, isGated }, [...read, ...write]);
    const takeBack = equipment.install();
    try {
      const linked = program.ownHome
        ? this.#expand(program.grants?.read, program.grants?.write)
        : [...read, ...write];
      for (const path of linked) linkIntoHome(path, host.ownerHome, program.ownHome ?? home);
      const argv = this.#located(program.argv);
      const given = this.#environment(program, equipment);
      const env = isGated ? withProxy(given, network?.variables ?? {}) : given;
      if (!confiner) return { argv, env, takeBack };
      const view = viewOf(program, this.#view(argv, { read, write }, equipment));
      const reach = network?.reach ?? { kind: 'none' };
      const how: Confinement = {
        view,
        cwd,
        reach,
        bounds: this.#bounds,
        gaugeAt,
        keychain: program.keychain,
      };
      const confined = confine(confiner, { argv, env }, how);
      if (confined.clear) this.#clearings.push(confined.clear);
      return { ...confined, takeBack };
    } catch (error) {
      takeBack();
      throw error;
    }
  }

  /** What a `setup` would be given, tokens and all. `read` has toolchains' folders, and granted files. */
  surroundingsOfSetup() {
    const { grants } = this.options;
    const [read, write] = [this.#expand(grants?.read), this.#expand(grants?.write)];
    const program = { argv: [], isSetup: true };
    const equipment = this.#toolchain.for(program, [...read, ...write]);
    const isFile = (path: string) => realPath(path) && statSync(path).isFile();
    return {
      variables: this.#environment(program, equipment),
      files: equipment.files,
      searchPath: equipment.searchPath,
      read: [...equipment.read, ...read.filter(isFile)],
    };
  }

  /**
   * Hears that its programs have passed a bound, and have been killed for it, in words that follow
   * "It". Gives the function that stops the listening.
   */
  onOverrun(listener: (overrun: string) => void): () => void {
    return this.#watch.listen(listener);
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
  async commands(): Promise<string[]> {
    return processTable.commandsOf(await this.#pids());
  }

  /** The same processes, gathered by the command that started them. */
  async running(): Promise<RunningCommand[]> {
    return commandsAmong(await ProcessTree.membersOf(this.#trees));
  }

  /** Resolves once every process launched so far is gone, with all that it started. */
  async endProcesses(): Promise<void> {
    const clearings = this.#clearings.splice(0);
    await Promise.all(
      [...this.#trees].map((tree) => tree.end().then(() => this.#trees.delete(tree))),
    );
    this.#gauged.clear();
    await Promise.all(clearings.map((clear) => clear()));
  }

  async #pids(): Promise<number[]> {
    return (await ProcessTree.membersOf(this.#trees)).map(({ pid }) => pid);
  }

  /** A folder that programs share is counted with the first of them. */
  #gaugeOnce(folders: string[] = []) {
    const fresh = folders.filter((folder) => !this.#gauged.has(folder));
    for (const folder of fresh) this.#gauged.add(folder);
    return fresh.length > 0 ? gaugeFolders(fresh) : undefined;
  }

  #accessTo(path: string) {
    if (!this.confined) return 'write';
    const { grants } = this.options;
    const [read, write] = [this.#expand(grants?.read), this.#expand(grants?.write)];
    this.#usualView ??= this.#view(
      [],
      { read, write },
      this.#toolchain.for({}, [...read, ...write]),
    );
    return (this.#hasMounts ? accessIn : accessOnMac)(this.#usualView, path);
  }

  #environment(program: Program, equipment: Equipment): Record<string, string> {
    const { host, home, cache, programs = [], grants, env } = this.options;
    if (program.ownHome) {
      const PATH = [program.env?.PATH ?? [], this.#toolchain.machinePath].flat().join(delimiter);
      const tmp: Record<string, string> = this.confined ? { TMPDIR: '/tmp' } : {};
      return { ...host.variables, ...tmp, ...program.env, HOME: program.ownHome, PATH };
    }
    const granted = pick(host.env, [...(grants?.env ?? []), ...(program.grants?.env ?? [])]);
    return {
      ...equipment.relocate(host.variables),
      ...cacheVariables(cache),
      ...equipment.variables,
      ...(this.confined && { TMPDIR: '/tmp' }),
      ...env,
      ...equipment.relocate(granted),
      HOME: home,
      PATH: [...programs, ...equipment.searchPath].join(delimiter),
      ...program.env,
    };
  }

  #view(
    argv: readonly string[],
    granted: { read: string[]; write: string[] },
    equipment: Equipment,
  ): View {
    const { host, cwd, home, cache, data, read = [], programs = [], hidden = [] } = this.options;
    const own = [cwd, home, cache];
    const credentials = [...credentialPaths(host.ownerHome), ...(data ? [data] : [])];
    const tools = [...host.tools, ...equipment.read].filter(
      (path) => !isWithinAny(path, [...hidden, ...credentials]),
    );
    // The program, and any script that it is given by its full path, as in `sh /opt/agent.sh`.
    const named = argv
      .filter((word) => isAbsolute(word) && realPath(word) && statSync(word).isFile())
      .map((file) => resolve(file))
      .filter((file) => !isWithinAny(file, [...own, ...granted.write, ...credentials]))
      .flatMap((file) => programPaths(file, host.ownerHome));
    // A path that passes through the agent's own folders leads wherever the agent likes.
    const trusted = (path: string) => !isWithinAny(path, own);
    const inCwd = (path: string) => isWithin(realPath(path) ?? path, realPath(cwd) ?? cwd);
    const blooms = [...programs, ...equipment.wrappers, ...read];
    return {
      read: [...SYSTEM_FOLDERS, ...tools, ...named, ...blooms, ...granted.read].filter(trusted),
      write: [...own, ...granted.write.filter(trusted)],
      hidden: [host.ownerHome, ...credentials, ...equipment.hidden, ...hidden].filter(
        (path) => path !== '/',
      ),
      readOnly: this.readOnly.filter(inCwd),
      copies: equipment.copies,
      links: this.#besideCwd([...granted.read, ...granted.write]),
    };
  }

  /** What lies beside the owner's checkout is found by `../name` from a workspace too. */
  #besideCwd(granted: string[]): [string, string][] {
    const { cwd, toolchain } = this.options;
    if (!toolchain?.checkout) return [];
    const { checkout } = toolchain;
    return granted
      .filter((path) => isWithin(path, dirname(checkout)) && !isWithin(path, checkout))
      .filter((path) => path !== dirname(checkout) && existsSync(path))
      .map((path) => [resolve(realPath(cwd) ?? cwd, relative(checkout, path)), path]);
  }

  /** Finds the program on Bloom's own PATH, so that no workspace supplies the agent that gets a key. */
  #located([name = '', ...args]: readonly string[]): string[] {
    const path = [...(this.options.programs ?? []), ...this.#toolchain.machinePath].join(delimiter);
    const file = name.includes('/') ? name : which.sync(name, { path, nothrow: true });
    return [file ?? name, ...args];
  }

  #expand(...lists: (readonly string[] | undefined)[]): string[] {
    const { ownerHome } = this.options.host;
    const paths = lists.flatMap((list) => list ?? []);
    return paths.map((path) => resolve(ownerHome, path.replace(/^~(?=\/|$)/, '.')));
  }
}
