import { createRequire } from 'node:module';
import type { Document, YAMLError } from 'yaml';
import { MAX_DEPTH } from './tree.ts';

/**
 * `yaml` keeps comments and layout, and goes on past a slip, but is several times slower than js-yaml
 * from a cold start. So it is loaded only to edit a file, or to explain one that is broken.
 */
const library = () => createRequire(import.meta.url)('yaml') as typeof import('yaml');

export function documentOf(text: string): Document.Parsed {
  return library().parseDocument(text, {
    schema: 'failsafe',
    customTags: ['null'],
    uniqueKeys: false,
    prettyErrors: false,
  });
}

/** None where nesting passes the limit: composing recurses, and Node may not survive an overflow. */
export function syntaxErrors(text: string): YAMLError[] {
  const { Lexer, Parser } = library();
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > 2 * MAX_DEPTH) return [];
  }
  return documentOf(text).errors;
}

const QUOTE =
  'Put text in quotes if it holds ": " or " #", or starts with a symbol such as [ or @.';

export function explain({ code, message }: YAMLError): [message: string, hint: string] {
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
