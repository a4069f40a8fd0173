import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { endAll, signal } from './identity.ts';
import { MARK_VARIABLE, membersOf, Tree } from './members.ts';
import { type ProcessEntry, processTable } from './table.ts';

const GRACE_MS = 2000;
const DRAIN_MS = 5000;

export interface TreeOptions {
  cwd: string;
  env: Record<string, string>;
  wrapped: boolean;
  /** Pipes to open after the standard three. */
  extraPipes: number;
}

/** A program with all that it starts. When the program exits, the rest are ended. */
export class ProcessTree {
  readonly child: ChildProcessWithoutNullStreams;
  readonly #tree: Tree;
  #ending: Promise<void> | undefined;
  readonly #rootNoted: Promise<void>;
  #quickMembers: ((all: ProcessEntry[]) => ProcessEntry[]) | undefined;

  /** `records` is a folder, where the tree is written down for as long as any of it may live. */
  constructor(
    private readonly records: string,
    [program = '', ...args]: readonly string[],
    { cwd, env, wrapped, extraPipes }: TreeOptions,
  ) {
    // Written first, so that no moment of a crash leaves a process that is not on record.
    this.#tree = { mark: randomUUID(), root: null, wrapped };
    this.#record();
    this.child = spawn(program, args, {
      cwd,
      env: { ...env, [MARK_VARIABLE]: this.#tree.mark },
      stdio: Array<'pipe'>(3 + extraPipes).fill('pipe'),
      // A session of its own also keeps it from the owner's terminal, and from Ctrl-C there.
      detached: true,
    });
    // A program need not read its input.
    this.child.stdin.on('error', () => undefined);
    // Should this fail, the first record still finds the tree, by its mark.
    this.#rootNoted = this.#noteRoot().catch(() => undefined);
    // Whoever awaits `end` hears of a failure.
    this.child.once('exit', () => {
      void this.end().catch(() => undefined);
      if (wrapped) return;
      // With no sandbox a process can get away, and hold the pipes open for ever.
      const hangUp = () => this.child.stdio.forEach((pipe) => pipe?.destroy());
      const timer = setTimeout(hangUp, GRACE_MS + DRAIN_MS);
      this.child.once('close', () => clearTimeout(timer));
    });
  }

  /** The living processes of these trees, from one listing. */
  static async membersOf(trees: Iterable<ProcessTree>): Promise<ProcessEntry[]> {
    const living = [...trees].filter((tree) => !tree.#ending);
    if (living.length === 0) return [];
    await Promise.all(living.map((tree) => tree.#rootNoted));
    const all = await processTable.all({ withEnvironments: true });
    return living.flatMap((tree) => membersOf(processTable, tree.#tree)(all));
  }

  /** Its processes among these. It reads no environment, so it is quick, and may miss an unconfined daemon. */
  membersAmong(all: ProcessEntry[]): ProcessEntry[] {
    if (!this.#tree.root) return [];
    return (this.#quickMembers ??= membersOf({ environmentOf: () => '' }, this.#tree))(all);
  }

  /** With no grace, in which it could grow further. Whatever is not among `all` is ended as usual. */
  kill(all: ProcessEntry[]): void {
    this.child.kill('SIGKILL');
    for (const { pid } of this.membersAmong(all)) signal(pid, 'SIGKILL');
  }

  end(): Promise<void> {
    const end = () => endTree(this.records, this.#tree, this.child.pid);
    return (this.#ending ??= this.#rootNoted.then(end));
  }

  async #noteRoot(): Promise<void> {
    if (!this.child.pid) return;
    this.#tree.root = await processTable.find(this.child.pid);
    this.#record();
  }

  #record(): void {
    const file = recordOf(this.records, this.#tree);
    try {
      writeFileSync(`${file}.new`, JSON.stringify(this.#tree));
      renameSync(`${file}.new`, file);
    } catch (error) {
      rmSync(`${file}.new`, { force: true });
      throw error;
    }
  }
}

const recordOf = (records: string, tree: Tree) => join(records, `${tree.mark}.json`);

async function endTree(records: string, tree: Tree, session?: number): Promise<void> {
  const spare = tree.wrapped ? tree.root?.pid : undefined;
  const among = membersOf(processTable, tree, session);
  const living = async () => among(await processTable.all({ withEnvironments: true }));
  await endAll(living, { graceMs: GRACE_MS, spare });
  rmSync(recordOf(records, tree), { force: true });
}

/** Ends every tree written down in `records`, whichever process started it. */
export async function endRecordedTrees(records: string): Promise<void> {
  const names = existsSync(records) ? readdirSync(records) : [];
  const files = names.filter((name) => name.endsWith('.json')).map((name) => join(records, name));
  await Promise.all(
    files.map(async (file) => {
      const tree = readTree(file);
      if (tree) await endTree(records, tree);
      else rmSync(file, { force: true });
    }),
  );
}

function readTree(file: string): Tree | null {
  try {
    return Tree.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    // Its owner has just ended it, or a power cut tore the file and ended the tree too.
    return null;
  }
}
