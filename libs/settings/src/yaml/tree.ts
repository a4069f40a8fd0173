import {
  isAlias,
  isScalar,
  isSeq,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { MAX_DEPTH, tooDeep, Unreadable } from './document.ts';
import { isMapping, type YamlMapping, type YamlPath, type YamlValue } from './value.ts';

const NULL = /^(~|null|Null|NULL)$/;

/** The control characters that YAML forbids in unquoted text, and `yaml` lets through. */
const UNPRINTABLE = /(?![\t\n\r\x85])\p{Cc}|[\uFFFE\uFFFF]/u;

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

/**
 * Turns parsed nodes into plain values, remembering where each was written. An alias shares its
 * anchor's value, so a file that would expand without bound is measured and refused in linear time.
 */
export class YamlTree {
  readonly cuts: Cut[] = [];
  readonly #anchors = new Map<string, Expanded>();
  readonly #offsets = new Map<object, Map<PropertyKey, number>>();
  #key = '';

  constructor(
    private readonly text: string,
    private readonly maxSize: number,
    private readonly onRepeat: (offset: number, key: string, firstOffset: number) => void,
  ) {}

  read(node: ParsedNode | null): YamlValue | undefined {
    return this.#expand(node, 0).value;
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

  #expand(node: ParsedNode | null, depth: number): Expanded {
    if (!node) return { value: undefined, size: 0, height: 0 };
    const [offset] = node.range;
    const expanded = this.#convert(node, depth);
    if (depth + expanded.height > MAX_DEPTH) throw tooDeep(offset);
    if (expanded.size > this.maxSize) {
      const message = `Aliases expand the file past the limit of ${this.maxSize / 2 ** 20} MB.`;
      throw new Unreadable(offset, message, 'Use fewer or smaller aliases.');
    }
    if (node.anchor) this.#anchors.set(node.anchor, expanded);
    return expanded;
  }

  #convert(node: ParsedNode, depth: number): Expanded {
    if (isAlias(node)) {
      const anchored = this.#anchors.get(node.source);
      if (anchored) return anchored;
      throw new Unreadable(
        node.range[0],
        `*${node.source} is an alias, but no complete &${node.source} comes before it.`,
        'Define the anchor first or, if this is text, put it in quotes.',
      );
    }
    if (isScalar(node)) return this.#scalar(node);
    return isSeq(node) ? this.#list(node, depth) : this.#mapping(node, depth);
  }

  #scalar({ source: text, type, range: [start, end] }: Scalar.Parsed): Expanded {
    if (!type?.startsWith('QUOTE') && UNPRINTABLE.test(text)) {
      throw new Unreadable(
        start + this.text.slice(start).search(UNPRINTABLE),
        'This is not valid YAML: the stream contains non-printable characters.',
        'Remove the control character here.',
      );
    }
    BEFORE_HASH.lastIndex = end;
    if (type === 'PLAIN' && text && BEFORE_HASH.test(this.text)) {
      this.cuts.push({ key: this.#key, offset: BEFORE_HASH.lastIndex });
    }
    const empty = text.trim() === '' || (type === 'PLAIN' && NULL.test(text));
    return { value: empty ? undefined : text, size: text.length + 1, height: 0 };
  }

  #list({ items }: YAMLSeq.Parsed<ParsedNode>, depth: number): Expanded {
    const list: YamlValue[] = [];
    const offsets = new Map<PropertyKey, number>();
    const total = { size: 1, height: 1 };
    for (const item of items) {
      const { value } = include(total, this.#expand(item, depth + 1));
      if (value !== undefined) offsets.set(list.push(value) - 1, item.range[0]);
    }
    this.#offsets.set(list, offsets);
    return { value: list, ...total };
  }

  #mapping({ items }: YAMLMap.Parsed, depth: number): Expanded {
    const entries = new Map<string, YamlValue>();
    const offsets = new Map<PropertyKey, number>();
    const inherited: YamlMapping[] = [];
    const total = { size: 1, height: 1 };
    for (const pair of items) {
      const [offset] = pair.key.range;
      const { value: key } = include(total, this.#expand(pair.key, depth + 1));
      if (typeof key !== 'string') {
        throw new Unreadable(offset, 'A key must be text.', 'Put the value in quotes.');
      }
      this.#key = key;
      const { value } = include(total, this.#expand(pair.value, depth + 1));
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
