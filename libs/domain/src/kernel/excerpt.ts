import { codeBlock } from './wording.ts';

/** How test runners and compilers name what failed. A monorepo's tool may put a prefix before it. */
const FAILURE = new RegExp(
  [
    /(^|\s)not ok \d(?!.*# *(TODO|SKIP))/,
    /(^|\s)(FAIL|FAILED|ERROR)(:|!|\s|$)/,
    /(^|\s)[✗✖✘×●❌]\s+\S/,
    /^\s*\d+\) \S/,
    /^_{3,} \S.* _{3,}$/,
    /^panic: |panicked at /,
    /^rspec \S+:\d|\[(FAIL|fail)\]|^\s*Failed \S+ \[|^\s*(Failure|Error):$/,
    /error TS\d+|^error\[E\d+\]|^\s*\d+:\d+\s+error\s|:\d+: (fatal )?error[: ]/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
/** Passing tests print these too, so they come second. */
const TROUBLE =
  /error|exception|traceback|fatal|ERR[!_]|not found|no such file|cannot (find|open)|denied|refused|read-only/i;
/** An error's name and message, as Node, Python and Java print one that nothing caught. */
const THROWN = /^\s*[\w.$]*(Error|Exception)( \[\w+\])?: /;
const PASS = /(^|\s)(ok \d|[✓✔√] |PASS(ED)?\b|# Subtest: )|\.\.\. ok$/;

/** A passing test may have any word in its name, and a failing one too. */
const isPass = (line: string) =>
  PASS.test(line) && (!FAILURE.test(line) || line.search(PASS) < line.search(FAILURE));

const LONGEST_LINE = 400;
const LINES_AFTER = 30;
const LINES_BEFORE = 10;
const MOST_FINDS = 300;
const GAP = '[…]';

interface Line {
  at: number;
  text: string;
}

/** A line that looks like a failure, and those that follow it. */
type Find = Line[];

const sizeOf = ({ text }: Line) => text.length + 1;

/**
 * Keeps of a long output what says why it failed: the names of the failing tests wherever they stand,
 * as much of their details as there is room for, and its end. Its memory does not grow with the output.
 */
export class Excerpt {
  #count = 0;
  /** All of it, while it fits. */
  #whole: string[] | null = [];
  #wholeSize = 0;
  #end: Line[] = [];
  #endSize = 0;
  readonly #failures: Find[] = [];
  readonly #troubles: Find[] = [];
  readonly #seen = new Set<string>();
  #open: Find | null = null;
  /** Complaints since the last test's result, and those that came just before a failure. Go prints the cause there. */
  #recent: Line[] = [];
  readonly #leads: Line[] = [];

  /** `limit` is in characters. */
  constructor(private readonly limit: number) {}

  /** Takes whole lines. */
  add(text: string): this {
    for (const line of text.replace(/\n$/, '').split('\n')) this.#addLine(line);
    return this;
  }

  get isCut(): boolean {
    return this.#whole === null;
  }

  /** The failing tests with their details, or empty where none was recognised. */
  get failures(): string {
    return [...this.#leads, ...this.#failures.flat()].map(({ text }) => text).join('\n');
  }

  get text(): string {
    if (this.#whole) return this.#whole.join('\n');
    const chosen = new Map(this.#end.map((line) => [line.at, line]));
    let size = this.#endSize;
    const take = (lines: Line[], share: number) => {
      for (const line of lines.filter(({ at }) => !chosen.has(at))) {
        const cost = sizeOf(line) + (chosen.has(line.at - 1) ? 0 : GAP.length + 1);
        if (size + cost > share * this.limit) return;
        chosen.set(line.at, line);
        size += cost;
      }
    };
    const names = (finds: Find[]) => finds.flatMap((find) => find.slice(0, 1));
    take(names(this.#failures), 0.7);
    // A few lines of each, before the whole of any.
    for (const find of this.#failures) take(find.slice(0, 8), 0.9);
    for (const find of this.#failures) take(find, 0.9);
    take(this.#leads, 1);
    // Beside a named failure, most other complaints are the noise of passing tests.
    const troubles = this.#failures.length > 0 ? this.#troubles.slice(0, 3) : this.#troubles;
    take(names(troubles), 1);
    for (const find of troubles) take(find.slice(0, 6), 1);

    return [...chosen.values()]
      .sort((a, b) => a.at - b.at)
      .flatMap(({ at, text }) => (at === 0 || chosen.has(at - 1) ? text : [GAP, text]))
      .join('\n');
  }

  #addLine(whole: string): void {
    this.#wholeSize += whole.length + 1;
    if (this.#wholeSize > this.limit) this.#whole = null;
    this.#whole?.push(whole);

    const half = LONGEST_LINE / 2;
    const text =
      whole.length > LONGEST_LINE ? `${whole.slice(0, half)}…${whole.slice(-half)}` : whole;
    const line = { at: this.#count++, text };
    this.#end.push(line);
    this.#endSize += sizeOf(line);
    while (this.#endSize > this.limit / 4 && this.#end.length > 1) {
      this.#endSize -= sizeOf(this.#end.shift() ?? line);
    }

    const fails = FAILURE.test(text);
    const passes = isPass(text);
    this.#recent = this.#recent.filter(({ at }) => at >= line.at - LINES_BEFORE);
    if (fails && !passes && this.#failures.length < MOST_FINDS) this.#leads.push(...this.#recent);
    if (passes || fails) this.#recent = [];
    else if (TROUBLE.test(text)) this.#recent.push(line);

    if (passes) this.#open = null;
    else if (fails) this.#begin(this.#failures, line);
    else if (this.#open && this.#open.length <= LINES_AFTER) this.#open.push(line);
    else if (TROUBLE.test(text)) this.#begin(this.#troubles, line);
  }

  #begin(finds: Find[], line: Line): void {
    this.#open = null;
    // Some runners name each failure twice, with its details only the second time.
    const isRepeat = finds === this.#troubles && this.#seen.has(line.text);
    if (finds.length >= MOST_FINDS || isRepeat) return;
    this.#seen.add(line.text);
    finds.push((this.#open = [line]));
  }
}

export const excerptOf = (output: string, limit: number) => new Excerpt(limit).add(output).text;

/** The line that best says why a run failed, or else its last. */
export function failureLine(output: string): string {
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  const found = [THROWN, FAILURE, TROUBLE]
    .map((pattern) => lines.findIndex((line) => pattern.test(line) && !isPass(line)))
    .find((at) => at >= 0);
  const [line = '', next = ''] = lines.slice(found ?? -1);
  // "Expected values to be strictly equal:" has the values on the next line.
  return (line.trimEnd().endsWith(':') ? `${line.trim()} ${next.trim()}` : line).trim();
}

/** As much as a person reads in a chat. */
const SHOWN_CHARACTERS = 2500;

export const evidenceBlock = (output: string) => codeBlock(excerptOf(output, SHOWN_CHARACTERS));
