import { isAlias, isScalar, isSeq, type ParsedNode } from 'yaml';
import { isBlank, type Source } from './source.ts';
import { type Entry, type Mapping, ownEntry } from './task-nodes.ts';

/** Starts with a letter, and has no character that YAML gives a meaning to. */
const PLAIN = /^\p{L}[\p{L}\p{M}\p{N} .;!()'/_+=%$-]*$/u;
const KEYWORD = /^(null|true|false|yes|no|on|off|y|n)$/i;
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** Always one line, so no text can become a key, or take in the comments that follow it. */
function scalar(text: string, quote: boolean): string {
  if (!quote && PLAIN.test(text) && !KEYWORD.test(text)) return text;
  const escape = (character: string) =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(UNPRINTABLE, escape);
}

/** JSON is YAML, and a file that was JSON must stay so. */
const isJson = ({ flow, items: [first] }: Mapping) =>
  Boolean(flow) && isScalar(first?.key) && first.key.type === 'QUOTE_DOUBLE';

const isEmpty = (node: ParsedNode | null) =>
  node === null || (isScalar(node) && (node.value === null || node.source.trim() === ''));

export function setStatus(source: Source, task: Mapping, status: string): void {
  const entry = ownEntry(task, 'status');
  const value = scalar(status, isJson(task));
  if (!entry) {
    const after = ownEntry(task, 'title') ?? ownEntry(task, 'id') ?? lastEntry(task);
    if (task.flow) addInline(source, task, after, 'status', value);
    else source.insertBelow(source.endOf(after), keyColumn(source, task), [`status: ${value}`]);
    return;
  }
  const node = entry.value;
  if (isScalar(node) && !isEmpty(node)) {
    // The word alone, so that quotes stay.
    const word = node.source.trim();
    const at = source.text.lastIndexOf(word, node.range[1] - word.length);
    if (at >= node.range[0]) return source.replace(at, at + word.length, status);
  }
  replaceValue(source, entry, value);
}

/** Makes a task's notes `wanted`. `step` is how far the file indents a list from its key. */
export function setNotes(
  source: Source,
  task: Mapping,
  { now, wanted, step }: { now: string[]; wanted: string[]; step: number },
): void {
  const entry = ownEntry(task, 'ai_notes');
  const node = entry?.value ?? null;
  const inline = (notes: string[]) => notes.map((note) => scalar(note, true)).join(', ');
  const block = (notes: string[], by = 0) =>
    notes.map((note) => `${' '.repeat(by)}- ${scalar(note, false)}`);

  if (isSeq(node)) {
    const added = wanted.slice(now.length);
    const last = node.items.at(-1);
    if (!node.flow) {
      source.insertBelow(source.endOf(node), source.columnOf(node.range[0]), block(added));
    } else if (last) source.insert(source.endOf(last), `, ${inline(added)}`);
    else source.insert(node.range[0] + 1, inline(added));
    return;
  }

  const staysInline = task.flow || wanted.length === 0 || isAlias(node) || !isEmpty(node);
  const column = keyColumn(source, task);
  if (entry && staysInline) replaceValue(source, entry, `[${inline(wanted)}]`);
  else if (entry) {
    const [colon, end] = [source.afterColon(entry), source.endOf(entry)];
    if (colon !== null && colon < end) source.replace(colon, end, '');
    source.insertBelow(end, column, block(wanted, step));
  } else if (task.flow) addInline(source, task, lastEntry(task), 'ai_notes', `[${inline(wanted)}]`);
  else {
    const lines = wanted.length > 0 ? ['ai_notes:', ...block(wanted, step)] : ['ai_notes: []'];
    // Subtasks come last, and each may be getting lines of its own.
    const after = task.items.findLast((item) => item !== ownEntry(task, 'subtasks'));
    source.insertBelow(source.endOf(after ?? lastEntry(task)), column, lines);
  }
}

const lastEntry = (task: Mapping) => task.items.at(-1) as Entry;

const keyColumn = (source: Source, task: Mapping) =>
  task.items.reduce((least, { key }) => Math.min(least, source.columnOf(key.range[0])), Infinity);

function addInline(source: Source, task: Mapping, after: Entry, key: string, value: string): void {
  const gap = isBlank(after.value) ? ' ' : '';
  source.insert(source.endOf(after), `${gap}, ${scalar(key, isJson(task))}: ${value}`);
}

function replaceValue(source: Source, entry: Entry, text: string): void {
  const end = source.endOf(entry);
  if (entry.value && !isBlank(entry.value)) source.replace(entry.value.range[0], end, text);
  else source.insert(end, source.afterColon(entry) === null ? `: ${text}` : ` ${text}`);
}
