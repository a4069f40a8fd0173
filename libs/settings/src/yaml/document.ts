import {
  Composer,
  type Document,
  type DocumentOptions,
  isScalar,
  Lexer,
  type ParseOptions,
  Parser,
  type SchemaOptions,
  visit,
} from 'yaml';

export const MAX_DEPTH = 64;

/** Words, marks, spaces and line ends. Each takes memory, and the largest plan has about half as many. */
const MAX_TOKENS = 2_000_000;

/** A fault after which no more of the text can be read. */
export class Unreadable extends Error {
  constructor(
    readonly offset: number,
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}

export const tooDeep = (offset: number, limit = MAX_DEPTH) =>
  new Unreadable(offset, `Nesting is over the limit of ${limit}.`, 'Flatten it.');

/** `yaml` has no limits of its own, and Node may not survive the overflow of its stack or heap. */
function* tokensOf(text: string, maxDepth: number) {
  const parser = new Parser();
  let count = 0;
  // `yaml` takes a BOM for indentation, and a last CR for text. The offsets still count the BOM.
  if (text.startsWith('\uFEFF')) parser.offset = 1;
  for (const lexeme of new Lexer().lex(text.replace(/^\uFEFF|\r$/g, ''))) {
    const { offset } = parser;
    yield* parser.next(lexeme);
    // Beside the open lists and mappings, the stack holds the document and perhaps a scalar.
    if (parser.stack.length > maxDepth + 2) throw tooDeep(offset, maxDepth);
    if (++count > MAX_TOKENS) {
      const message = `The file is over the limit of ${MAX_TOKENS / 1e6} million YAML tokens.`;
      throw new Unreadable(offset, message, 'Split it up.');
    }
  }
  yield* parser.end();
}

/**
 * Every document in the text; an empty text has one. Repeated keys are for the caller to find, as
 * the library's search compares each key with every other.
 */
export function parseDocuments(
  text: string,
  options: ParseOptions & DocumentOptions & SchemaOptions,
  maxDepth = MAX_DEPTH,
) {
  const composer = new Composer({ ...options, uniqueKeys: false, resolveKnownTags: false });
  const documents = [...composer.compose(tokensOf(text, maxDepth), true, text.length)];
  return documents as [Document.Parsed, ...Document.Parsed[]];
}

interface LoadOptions {
  /** Under `failsafe`, every scalar is a string. */
  schema?: 'core' | 'failsafe';
  maxDepth?: number;
  maxAliasCount?: number;
}

/** The value of YAML that is not one of Bloom's own files. It throws at the first fault. */
export function loadYaml(text: string, options: LoadOptions = {}): unknown {
  const { schema = 'core', maxDepth, maxAliasCount } = options;
  const [document, second] = parseDocuments(text, { schema, stringKeys: true }, maxDepth);
  // An unknown tag is only a warning, but `!important text` would lose its first word.
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw fault;
  if (second) throw new Error('There is more than one YAML document.');
  visit(document, {
    Map(_, { items }) {
      const keys = new Set(items.map(({ key }) => (isScalar(key) ? key.value : key)));
      if (keys.size < items.length) throw new Error('A key is repeated.');
    },
  });
  return document.toJS({ maxAliasCount });
}
