import { readFileSync, statSync } from 'node:fs';
import type { Document, YAMLError } from 'yaml';
import { parseDocuments, Unreadable } from './document.ts';
import type { FileProblem } from './problems.ts';
import { YamlTree } from './tree.ts';
import { isMapping, type YamlPath, type YamlValue } from './value.ts';

export interface YamlLimits {
  /** For the file, and again for what its aliases expand to. */
  maxBytes: number;
}

/** A YAML file as a person wrote it. */
export interface YamlFile {
  file: string;
  /** Exactly what was read, with its BOM and line endings. The ranges of nodes index into it. */
  text: string;
  /** For editing: it keeps comments and layout. */
  document: Document.Parsed;
  /**
   * Every scalar is the text that was typed, so `007` and `1.10` stay whole and the schema decides
   * what is a number. Empty values are left out, and aliases and `<<` are expanded. Undefined when
   * the file is empty, or too broken to have a value.
   */
  value: YamlValue | undefined;
  /** Whether the file has this key at its top, even with nothing after it. */
  has(key: string): boolean;
  /** Faults of size, encoding and syntax. All are errors. */
  problems: FileProblem[];
  /** Warnings for the text under `keys` that a comment seems to cut short, as in `Fix #12`. */
  cutsIn(keys: string[]): FileProblem[];
  /**
   * Where the key or item at `path` is written or, if it is missing, its parent. The path starts
   * at `value`, or at the mapping or list in it that `from` names.
   */
  locate(path: YamlPath, from?: unknown): Pick<FileProblem, 'file' | 'line' | 'column'>;
}

/** Reads a file that exists. What is wrong with its content is returned, never thrown. */
export function readYaml(file: string, limits: YamlLimits): YamlFile {
  const stats = statSync(file);
  if (!stats.isFile()) return refused(file, 'This is not a file.', 'Name a YAML file.');
  if (stats.size > limits.maxBytes) return tooLarge(file, limits);
  const bytes = readFileSync(file);
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return refused(file, 'The file is not UTF-8 text.', 'Save it as UTF-8.');
  }
  return parseYaml(text, file, limits);
}

/** As `readYaml`, for text that is already in hand. `file` names it in problems. */
export function parseYaml(text: string, file: string, limits: YamlLimits): YamlFile {
  if (Buffer.byteLength(text) > limits.maxBytes) return tooLarge(file, limits);
  if (text.includes('\0')) return refused(file, 'The file is not UTF-8 text.', 'Save it as UTF-8.');
  const loneCr = text.search(/\r[^\r\n]/);
  if (loneCr !== -1) {
    // The library takes it for no line break, so a comment would swallow all that follows.
    const line = text.slice(0, loneCr).split('\n').length;
    return refused(
      file,
      'A line ends in CR alone.',
      'Save the file with LF or CRLF endings.',
      line,
    );
  }
  const at = locator(text, file);
  const problems: FileProblem[] = [];
  const report: Report = (offset, message, hint) =>
    problems.push({ severity: 'error', ...at(offset), message, hint });
  const tree = new YamlTree(text, limits.maxBytes, (offset, key, first) =>
    report(offset, `"${key}" is already set on line ${at(first).line}.`, 'Keep one of the two.'),
  );
  let documents: Documents | undefined;
  let value: YamlValue | undefined;
  try {
    documents = parse(text);
    const errors = documents.flatMap(({ errors }) => errors);
    if (errors.length > 0) reportSyntax(text, errors, report);
    else value = onlyValue(tree, documents);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    report(error.offset, error.message, error.hint);
  }

  return {
    file,
    text,
    document: (documents ?? parse(''))[0],
    value,
    has: (key) => isMapping(value) && tree.has(value, key),
    problems,
    cutsIn: (keys) =>
      tree.cuts
        .filter(({ key }) => keys.includes(key))
        .map(({ offset }) => ({
          severity: 'warning',
          ...at(offset),
          message: 'The text ends here, since YAML reads " #" as the start of a comment.',
          hint: 'Put the text in quotes or, if this is a comment, a space after the #.',
        })),
    locate: (path, from = value) => at(tree.offsetOf(from, path)),
  };
}

type Report = (offset: number, message: string, hint: string) => void;
type Documents = ReturnType<typeof parseDocuments>;

const parse = (text: string) => parseDocuments(text, { schema: 'failsafe', customTags: ['null'] });

function locator(text: string, file: string) {
  let starts: number[] | undefined;
  return (offset: number) => {
    starts ??= [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { file, line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  };
}

function onlyValue(tree: YamlTree, [first, ...others]: Documents): YamlValue | undefined {
  const value = tree.read(first.contents);
  const other = others.find(({ contents }) => tree.read(contents) !== undefined);
  if (!other) return value;
  const message = 'The file holds more than one YAML document.';
  throw new Unreadable(other.range[0], message, 'Remove this "---".');
}

function reportSyntax(text: string, errors: YAMLError[], report: Report): void {
  let lineEnd = -1;
  for (const error of errors) {
    const [start] = error.pos;
    // One slip tends to raise several errors on its line, and only the first names the cause.
    if (start <= lineEnd) continue;
    report(start, ...explain(error));
    lineEnd = `${text}\n`.indexOf('\n', start);
  }
}

const QUOTE =
  'Put text in quotes if it holds ": " or " #", or starts with a symbol such as [ or @.';

function explain({ code, message }: YAMLError): [message: string, hint: string] {
  switch (code) {
    case 'TAB_AS_INDENT':
      return ['YAML does not allow tabs as indentation.', 'Indent with spaces.'];
    case 'BAD_DQ_ESCAPE':
      return [`${message}.`, 'Use single quotes around text with backslashes.'];
    case 'BAD_INDENT':
      return [`${message}.`, 'Line this up with its neighbours, and close every bracket.'];
    default:
      return [`This is not valid YAML: ${message}.`, `Check the indentation. ${QUOTE}`];
  }
}

function tooLarge(file: string, { maxBytes }: YamlLimits): YamlFile {
  return refused(file, `The file is over the limit of ${maxBytes / 2 ** 20} MB.`, 'Split it up.');
}

function refused(file: string, message: string, hint: string, line = 1): YamlFile {
  const problem = { severity: 'error', file, line, column: 1, message, hint } as const;
  return Object.assign(parseYaml('', file, { maxBytes: 0 }), { problems: [problem] });
}
