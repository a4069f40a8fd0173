import { randomInt } from 'node:crypto';

export const KEPT_CHARACTERS = 256 * 1024;

/** The end of what one shell has printed, for readers who each keep their own place. */
export class Scrollback {
  #kept = '';
  /** It starts anywhere, so that a place in another shell's output is not taken for one in this. */
  #end = randomInt(1, 2 ** 16) * 2 ** 36;

  get end(): number {
    return this.#end;
  }

  add(text: string): void {
    this.#end += text.length;
    this.#kept += text;
    if (this.#kept.length <= 2 * KEPT_CHARACTERS) return;
    // From a line's start where there is one, so as not to begin inside an escape sequence.
    const tail = this.#kept.slice(-KEPT_CHARACTERS);
    this.#kept = tail.slice(tail.slice(0, 4096).indexOf('\n') + 1);
  }

  since(from: number): { data: string; next: number; reset: boolean } {
    const start = this.#end - this.#kept.length;
    const reset = from < start || from > this.#end;
    return { data: this.#kept.slice(reset ? 0 : from - start), next: this.#end, reset };
  }
}
