import { preferToKill, type ProcessEntry, processTable } from '../processes/table.ts';
import type { ProcessTree } from '../processes/trees.ts';
import { type Bounds, MB, OVERRUNS } from './bounds.ts';
import type { TmpGauge } from './tmp.ts';

/** Without /proc, each look runs `ps`. */
const LOOK_MS = process.platform === 'linux' ? 500 : 1000;

const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

/**
 * Ends a sandbox's programs when they pass its bounds. The kernel's limits cannot do this alone: they
 * give no reason, root is exempt from one, and a limit on address space breaks Node and Java.
 */
export class BoundsWatch {
  /** Those with a program running. One reading of the process table serves them all. */
  static readonly #active = new Set<BoundsWatch>();
  static #timer: NodeJS.Timeout | undefined;
  static #isLooking = false;

  readonly #running = new Map<ProcessTree, TmpGauge[]>();
  readonly #listeners = new Set<(overrun: string) => void>();
  #preferred = new Set<number>();

  constructor(private readonly bounds: Bounds) {}

  /** For a tree whose program has started. */
  add(tree: ProcessTree, ...gauges: (TmpGauge | undefined)[]): void {
    const { child } = tree;
    if (child.pid) preferToKill(child.pid);
    this.#running.set(
      tree,
      gauges.filter((gauge) => gauge !== undefined),
    );
    BoundsWatch.#active.add(this);
    BoundsWatch.#timer ??= setInterval(() => void BoundsWatch.#lookAtAll(), LOOK_MS).unref();
    child.once('exit', () => {
      // Its files are still there, and may be why it has ended.
      if (this.#running.has(tree)) this.#look([]);
      this.#forget(tree);
    });
  }

  /** Gives the function that stops the listening. */
  listen(listener: (overrun: string) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  static async #lookAtAll(): Promise<void> {
    if (BoundsWatch.#isLooking) return;
    BoundsWatch.#isLooking = true;
    try {
      const all = await processTable.all();
      for (const watch of BoundsWatch.#active) watch.#look(all);
    } catch {
      // Bloom is short of descriptors or processes for a moment. The next look may do.
    } finally {
      BoundsWatch.#isLooking = false;
    }
  }

  #look(all: ProcessEntry[]): void {
    const members = [...this.#running.keys()].flatMap((tree) => tree.membersAmong(all));
    const passed = this.#passedBy(members);
    if (!passed) {
      for (const { pid } of members) if (!this.#preferred.has(pid)) preferToKill(pid);
      this.#preferred = new Set(members.map(({ pid }) => pid));
      return;
    }
    for (const tree of this.#running.keys()) {
      tree.kill(all);
      this.#forget(tree);
    }
    const overrun = OVERRUNS[passed](this.bounds[passed]);
    for (const listener of this.#listeners) listener(overrun);
  }

  #passedBy(members: ProcessEntry[]): keyof Bounds | undefined {
    const { tmpMb, processes, memoryMb } = this.bounds;
    if (sum(members.map(({ threads }) => threads)) > processes) return 'processes';

    const gauges = [...this.#running.values()].flat();
    const bytesIn = (some: TmpGauge[]) => sum(some.map((gauge) => gauge.bytes()));
    if (bytesIn(gauges) > tmpMb * MB) return 'tmpMb';

    const left = memoryMb * MB - bytesIn(gauges.filter(({ isInMemory }) => isInMemory));
    // The first is cheap, and counts what forked workers share once for each of them.
    const measures = [processTable.residentBytes, processTable.proportionalBytes];
    if (measures.every((measure) => sum(members.map(measure)) > left)) return 'memoryMb';
  }

  #forget(tree: ProcessTree): void {
    for (const gauge of this.#running.get(tree) ?? []) gauge.close();
    this.#running.delete(tree);
    if (this.#running.size === 0) BoundsWatch.#active.delete(this);
    if (BoundsWatch.#active.size > 0) return;
    clearInterval(BoundsWatch.#timer);
    BoundsWatch.#timer = undefined;
  }
}
