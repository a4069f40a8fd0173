import { readFileSync, statSync } from 'node:fs';
import {
  Composer,
  type CST,
  type Document,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  type YAMLError,
} from 'yaml';
import type { FileProblem } from './problems.ts';
import {
  MAX_DEPTH,
  TOO_DEEP,
  Unreadable,
  type YamlPath,
  YamlTree,
  type YamlValue,
} from './tree.ts';

export interface YamlLimits {
  /** For the file, and again for what its aliases expand to. */
  maxBytes: number;
}

/** A YAML file as a person wrote it. */
export interface YamlFile {
  file: string;
  /** Exactly what was read, with its BOM and line endings. The ranges of nodes index into it. */
  text: string;
  document: Document.Parsed;
  /**
   * Every scalar is the text that was typed, so `007` and `1.10` stay whole and the schema decides
   * what is a number. Empty values are left out, and aliases and `<<` are expanded. Undefined when
   * the file is empty, or too broken to have a value.
   */
  value: YamlValue | undefined;
  /** Faults of size, encoding and syntax. All are errors. */
  problems: FileProblem[];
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
  const lineCounter = new LineCounter();
  const tokens = tokenize(text, lineCounter);
  if (!tokens) return refused(file, ...TOO_DEEP, lineCounter.lineStarts.length);
  // The tree reports repeated keys, in linear time and with both lines.
  const composer = new Composer({ schema: 'failsafe', customTags: ['null'], uniqueKeys: false });
  const [document, second] = composer.compose(tokens, true, text.length);
  if (!document) throw new Error('The YAML composer gave no document');
  const at = (offset: number) => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  const problems: FileProblem[] = [];
  const report = (offset: number, message: string, hint: string) =>
    problems.push({ severity: 'error', ...at(offset), message, hint });

  if (second?.contents && !(isScalar(second.contents) && second.contents.value === null)) {
    report(second.range[0], 'The file holds more than one YAML document.', 'Remove this "---".');
  }
  for (const error of document.errors) {
    // One slip tends to raise several errors on its line, and only the first names the cause.
    if (problems.at(-1)?.line !== at(error.pos[0]).line) report(error.pos[0], ...explain(error));
  }
  const tree = new YamlTree(limits.maxBytes, (offset, key, first) =>
    report(offset, `"${key}" is already set on line ${at(first).line}.`, 'Keep one of the two.'),
  );
  let value: YamlValue | undefined;
  try {
    if (problems.length === 0) value = tree.read(document.contents);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    report(error.offset, error.message, error.hint);
  }
  const locate = (path: YamlPath, from: unknown = value) => at(tree.offsetOf(from, path));
  return { file, text, document, value, problems, locate };
}

/** Null where nesting passes the limit: composing recurses, and Node may not survive an overflow. */
function tokenize(text: string, lineCounter: LineCounter): CST.Token[] | null {
  const parser = new Parser(lineCounter.addNewLine);
  const tokens: CST.Token[] = [];
  lineCounter.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    // Beside the collections, the stack holds the document and a scalar.
    if (parser.stack.length > MAX_DEPTH + 2) return null;
  }
  return [...tokens, ...parser.end()];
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
  return { ...parseYaml('', file, { maxBytes: 0 }), problems: [problem] };
}
