import { createHash } from 'node:crypto';
import { WholeLog } from '../checks/whole-log.ts';
import { Capped } from '../output/capped.ts';

/** With what is said around them, they fit in a question to the owner with no further cut. */
const CHARACTERS = { start: 1500, end: 600 };
const LONGEST_LINE = 400;
const DURATION = /\d[\d.]* ?(ms|µs|s|seconds?)\b/g;

/** What a hook printed. It has no passing tests to skip, so of a long one the start and end are shown. */
export class HookOutput {
  readonly #start: string[] = [];
  readonly #capped = new Capped<string>(CHARACTERS);
  readonly #log = new WholeLog();
  readonly #hash = createHash('sha256');
  #hasLongLine = false;

  add(line: string): void {
    this.#log.add(line);
    this.#hash.update(`${line.replace(DURATION, '')}\n`);
    const shown = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
    this.#hasLongLine ||= shown !== line;
    if (this.#capped.admit(shown, shown.length + 1)) this.#start.push(shown);
  }

  /** Call it once. `log` is set where `output` is not all of it. Equal outputs have one `gist`, whatever their timings. */
  end(): { output: string; log?: WholeLog; gist: string } {
    const gap = this.#capped.leftOut > 0 ? ['[…]'] : [];
    const output = [...this.#start, ...gap, ...this.#capped.takeEnd()].join('\n').trim();
    const isCut = gap.length > 0 || this.#hasLongLine;
    return { output, log: isCut ? this.#log : undefined, gist: this.#hash.digest('hex') };
  }
}
