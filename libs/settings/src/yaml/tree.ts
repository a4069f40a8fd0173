import { type Event, EVENT_ID, getScalarValue, SCALAR_STYLE } from 'js-yaml';

export type YamlValue = string | YamlValue[] | YamlMapping;
export interface YamlMapping {
  [key: string]: YamlValue;
}
export type YamlPath = readonly PropertyKey[];

export const MAX_DEPTH = 64;
export const TOO_DEEP = [`Nesting is over the limit of ${MAX_DEPTH}.`, 'Flatten it.'] as const;

export class Unreadable extends Error {
  constructor(
    readonly offset: number,
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}

type NodeEvent = Exclude<Event, { type: typeof EVENT_ID.DOCUMENT | typeof EVENT_ID.POP }>;

const NULL = /^(~|null|Null|NULL)$/;

interface Expanded {
  value: YamlValue | undefined;
  /** Roughly the characters that it would take with every alias written out. */
  size: number;
  height: number;
}

/** Unquoted text that ends at a `#` with a word right after it, as in `Fix #12`. */
export interface Cut {
  /** The last key before it. */
  key: string;
  /** Of the `#`. */
  offset: number;
}

const BEFORE_HASH = /[ \t]+(?=#[^\s#])/y;

export const isMapping = (value: unknown): value is YamlMapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/**
 * Turns a parser's events into plain values, remembering where each was written. An alias shares its anchor's
 * value, so a file that would expand without bound is measured and refused in linear time.
 */
export class YamlTree {
  readonly cuts: Cut[] = [];
  readonly #anchors = new Map<string, Expanded>();
  readonly #offsets = new Map<object, Map<PropertyKey, number>>();
  #next = 0;
  #key = '';
  /** Where the node last taken is written. An empty one is where the one before it is. */
  #offset = 0;

  constructor(
    private readonly text: string,
    private readonly events: readonly Event[],
    private readonly maxSize: number,
    private readonly onRepeat: (offset: number, key: string, firstOffset: number) => void,
  ) {}

  /** The next document's value, and where that starts. Null after the last. */
  read(): { value: YamlValue | undefined; offset: number } | null {
    if (this.#next++ >= this.events.length) return null;
    const node = this.#take();
    const offset = this.#offset;
    const value = node && this.#expand(node, 0).value;
    if (node) this.#take();
    return { value, offset };
  }

  /** Whether a mapping has this key, even with nothing after it. */
  has(mapping: YamlMapping, key: string): boolean {
    return this.#offsets.get(mapping)?.has(key) ?? false;
  }

  offsetOf(root: unknown, path: YamlPath): number {
    let offset = 0;
    let value = root;
    for (const step of path) {
      if (typeof value !== 'object' || value === null) break;
      offset = this.#offsets.get(value)?.get(step) ?? offset;
      value = Reflect.get(value, step);
    }
    return offset;
  }

  /** Undefined at the end of a collection. */
  #take(): NodeEvent | undefined {
    const event = this.events[this.#next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return;
    if (event.type === EVENT_ID.ALIAS) this.#offset = event.anchorStart - 1;
    else if (event.type !== EVENT_ID.SCALAR) this.#offset = event.start;
    else if (event.valueStart >= 0) {
      const { SINGLE_QUOTED, DOUBLE_QUOTED } = SCALAR_STYLE;
      const quoted = event.style === SINGLE_QUOTED || event.style === DOUBLE_QUOTED;
      this.#offset = event.valueStart - Number(quoted);
    }
    return event;
  }

  #expand(node: NodeEvent | undefined, depth: number): Expanded {
    if (!node) return { value: undefined, size: 0, height: 0 };
    const offset = this.#offset;
    const expanded = this.#convert(node, depth);
    if (depth + expanded.height > MAX_DEPTH) throw new Unreadable(offset, ...TOO_DEEP);
    if (expanded.size > this.maxSize) {
      const message = `Aliases expand the file past the limit of ${this.maxSize / 2 ** 20} MB.`;
      throw new Unreadable(offset, message, 'Use fewer or smaller aliases.');
    }
    if (node.type !== EVENT_ID.ALIAS && node.anchorStart >= 0) {
      this.#anchors.set(this.text.slice(node.anchorStart, node.anchorEnd), expanded);
    }
    return expanded;
  }

  #convert(node: NodeEvent, depth: number): Expanded {
    if (node.type === EVENT_ID.ALIAS) {
      const name = this.text.slice(node.anchorStart, node.anchorEnd);
      const anchored = this.#anchors.get(name);
      if (anchored) return anchored;
      throw new Unreadable(
        this.#offset,
        `*${name} is an alias, but no complete &${name} comes before it.`,
        'Define the anchor first or, if this is text, put it in quotes.',
      );
    }
    if (node.type === EVENT_ID.SCALAR) {
      const text = getScalarValue(this.text, node);
      BEFORE_HASH.lastIndex = node.valueEnd;
      if (node.style === SCALAR_STYLE.PLAIN && text && BEFORE_HASH.test(this.text)) {
        this.cuts.push({ key: this.#key, offset: BEFORE_HASH.lastIndex });
      }
      const empty = text.trim() === '' || (node.style === SCALAR_STYLE.PLAIN && NULL.test(text));
      return { value: empty ? undefined : text, size: text.length + 1, height: 0 };
    }
    return node.type === EVENT_ID.SEQUENCE ? this.#list(depth) : this.#mapping(depth);
  }

  #list(depth: number): Expanded {
    const list: YamlValue[] = [];
    const offsets = new Map<PropertyKey, number>();
    const total = { size: 1, height: 1 };
    for (let item = this.#take(); item; item = this.#take()) {
      const offset = this.#offset;
      const { value } = include(total, this.#expand(item, depth + 1));
      if (value !== undefined) offsets.set(list.push(value) - 1, offset);
    }
    this.#offsets.set(list, offsets);
    return { value: list, ...total };
  }

  #mapping(depth: number): Expanded {
    const entries = new Map<string, YamlValue>();
    const offsets = new Map<PropertyKey, number>();
    const inherited: YamlMapping[] = [];
    const total = { size: 1, height: 1 };
    for (let node = this.#take(); node; node = this.#take()) {
      const offset = this.#offset;
      const { value: key } = include(total, this.#expand(node, depth + 1));
      if (typeof key !== 'string') {
        throw new Unreadable(offset, 'A key must be text.', 'Put the value in quotes.');
      }
      this.#key = key;
      const { value } = include(total, this.#expand(this.#take(), depth + 1));
      const first = offsets.get(key);
      if (key === '<<') {
        const sources = [value ?? []].flat();
        if (!sources.every(isMapping)) {
          throw new Unreadable(offset, '"<<" takes only keys and values.', 'Write <<: *anchor.');
        }
        for (const source of sources) inherited.push(source);
      } else if (first !== undefined) this.onRepeat(offset, key, first);
      else {
        offsets.set(key, offset);
        if (value !== undefined) entries.set(key, value);
      }
    }
    for (const source of inherited) {
      for (const [key, value] of Object.entries(source)) {
        if (offsets.has(key)) continue;
        entries.set(key, value);
        offsets.set(key, this.offsetOf(source, [key]));
      }
    }
    const mapping = Object.fromEntries(entries);
    this.#offsets.set(mapping, offsets);
    return { value: mapping, ...total };
  }
}

function include(total: Omit<Expanded, 'value'>, child: Expanded): Expanded {
  total.size += child.size;
  total.height = Math.max(total.height, child.height + 1);
  return child;
}
