import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { MAX_DOCUMENT_BYTES, OwnersDocument, Text } from '@bloom/contracts';
import { resolvePath } from '@bloom/settings';
import { UsageError } from '../terminal/errors.ts';

const DOCUMENT_NAME = /^\S+\.(md|markdown|mdx|txt|rst|adoc|pdf|rtf|docx?)$/i;

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    // An idea can be too long, or too odd, to be a path at all.
    return false;
  }
}

/** What `bloom new` is to build. An idea that is only a file's path means that file. */
export async function readIdea(idea: string | undefined, from: string | undefined, cwd: string) {
  const word = idea?.trim() ?? '';
  const namesFile = DOCUMENT_NAME.test(word) || word === '-' || isFile(resolvePath(cwd, word));
  if (from === undefined && namesFile) return { document: await readDocument(word, cwd) };
  if (from === undefined && idea === undefined) {
    throw new UsageError('Say what to build, in your own words, or give a document with --from.');
  }
  const unusable = idea === undefined ? undefined : Text.safeParse(idea).error?.issues[0];
  if (unusable) {
    const remedy = unusable.code === 'too_big' ? ', or give it as a file with --from' : '';
    throw new UsageError(`The idea will not do. ${unusable.message}${remedy}.`);
  }
  return {
    message: idea,
    document: from === undefined ? undefined : await readDocument(from, cwd),
  };
}

async function readDocument(given: string, cwd: string): Promise<OwnersDocument> {
  const name = given === '-' ? 'the document' : basename(given);
  const refuse = (why: string) => new UsageError(`Bloom cannot start from ${name}. ${why}.`);
  const bytes = given === '-' ? await buffer(process.stdin) : readFile(resolvePath(cwd, given));
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    text = '\0';
  }
  if (text.includes('\0')) throw refuse('It is not UTF-8 text. Save it as Markdown, in UTF-8');
  // These two can be all ASCII, and are markup rather than the document's words.
  const format = /^(?:\{\\(rtf)\d|%(PDF)-\d)/.exec(text)?.slice(1).join('').toUpperCase();
  if (format) throw refuse(`It is ${format}, not plain text. Save it as Markdown, in UTF-8`);
  const { data, error } = OwnersDocument.safeParse({ name, text: text.replace(/\r\n?/g, '\n') });
  if (error) throw refuse(error.issues[0]?.message ?? '');
  return data;
}

function readFile(path: string): Buffer {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    throw new UsageError(
      `${path} is a folder. Name one document in it, or describe the idea in words.`,
    );
  }
  if (!stats) {
    throw new UsageError(
      `There is no file at ${path}. Check the path, or describe the idea in words.`,
    );
  }
  // With room for the line endings of Windows, which do not count.
  if (stats.size > 2 * MAX_DOCUMENT_BYTES) {
    throw new UsageError(`${path} is too large. A document may have 500 kB.`);
  }
  return readFileSync(path);
}
