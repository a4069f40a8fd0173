/** Lets the start of an output through, and holds its end back, so that a cap loses only the middle. */
export class Capped<T> {
  #room: number;
  #end: { item: T; size: number }[] = [];
  #first = 0;
  #endSize = 0;
  /** The size of what was in the middle. */
  leftOut = 0;

  constructor(private readonly limits: { start: number; end: number }) {
    this.#room = limits.start;
  }

  /** Whether the item belongs to the start. Otherwise it is held, until later ones push it out. */
  admit(item: T, size: number): boolean {
    this.#room -= size;
    if (this.#room >= 0) return true;
    this.#end.push({ item, size });
    this.#endSize += size;
    while (this.#endSize > this.limits.end && this.#first < this.#end.length - 1) {
      const oldest = this.#end[this.#first++]?.size ?? 0;
      this.#endSize -= oldest;
      this.leftOut += oldest;
    }
    // In batches, since taking one item off the front of a long array moves all the rest.
    if (this.#first > this.#end.length / 2)
      [this.#end, this.#first] = [this.#end.slice(this.#first), 0];
    return false;
  }

  /** Gives what is held, once. */
  takeEnd(): T[] {
    const items = this.#end.slice(this.#first).map(({ item }) => item);
    [this.#end, this.#first, this.#endSize] = [[], 0, 0];
    return items;
  }
}
