import type { Repository } from '../repository/repository.ts';
import { THROUGH_SQUASHES } from '../repository/squashes.ts';

/** How commits reached a branch, read from one listing of its history. */
export class Arrivals {
  readonly #landedBy: Map<string, string>;

  private constructor(
    private readonly tip: string,
    private readonly parents: Map<string, string[]>,
  ) {
    this.#landedBy = this.#broughtBy(tip, () => true);
  }

  /** Reads back only as far as `commits` need. */
  static async read(repository: Repository, tip: string, commits: string[]): Promise<Arrivals> {
    const base = await repository.ask(
      ['merge-base', '--octopus', tip, ...commits],
      THROUGH_SQUASHES,
    );
    const older = base === null ? [] : ['--not', `${base}^@`];
    const listing = await repository.git(
      ['rev-list', '--parents', tip, ...older, '--'],
      THROUGH_SQUASHES,
    );
    const rows = listing.split('\n').map((line) => line.split(' '));
    return new Arrivals(tip, new Map(rows.map(([commit = '', ...parents]) => [commit, parents])));
  }

  /** Oldest first. */
  firstParents(tip = this.tip, within = (commit: string) => this.parents.has(commit)): string[] {
    const line = [];
    for (let at = tip; within(at); at = this.parents.get(at)?.[0] ?? '') line.push(at);
    return line.reverse();
  }

  /**
   * The merges that carried `commit`, earliest first, ending on the first-parent line; `[commit]`
   * if it lies on that line; and nothing if the branch does not hold it.
   */
  routeOf(commit: string): string[] {
    const landed = this.#landedBy.get(commit);
    const cameWithIt = (other: string) => this.#landedBy.get(other) === landed;
    const route: string[] = [];
    let step = landed;
    while (step !== undefined && step !== commit) {
      route.unshift(step);
      const sides = this.parents.get(step)?.slice(1) ?? [];
      step = sides.map((side) => this.#broughtBy(side, cameWithIt).get(commit)).find(Boolean);
    }
    return landed === commit ? [commit] : route;
  }

  /** For each ancestor of `tip`, the oldest commit on its first-parent line that holds it. */
  #broughtBy(tip: string, within: (commit: string) => boolean): Map<string, string> {
    const brought = new Map<string, string>();
    for (const step of this.firstParents(tip, (at) => this.parents.has(at) && within(at))) {
      const waiting = [step];
      for (let at; (at = waiting.pop());) {
        if (brought.has(at) || !within(at)) continue;
        brought.set(at, step);
        waiting.push(...(this.parents.get(at) ?? []));
      }
    }
    return brought;
  }
}
