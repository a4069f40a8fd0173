import { randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { type Document, isCollection, isScalar, visit } from 'yaml';
import type { YamlFile } from './read.ts';

/**
 * The file's text after `change`. Comments, the BOM and line endings stay, and so does the spacing
 * of every line that the change does not touch.
 */
export async function editYaml(yaml: YamlFile, change: (document: Document) => void) {
  const { diffArrays } = await import('diff');
  const document = yaml.document.clone();
  keepCommentsBesideKeys(document, yaml.text);
  change(document);
  const bom = yaml.text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const before = yaml.text.slice(bom.length).split(/\r?\n/);
  const indent = /^[^\s#].*:\s*(?:#.*\s*)*\n( +)[^\s#]/m.exec(yaml.text)?.[1]?.length ?? 2;
  const after = document
    .toString({ lineWidth: 0, indent, indentSeq: !/^- /m.test(yaml.text) })
    .split(/\r?\n/);

  const unspaced = (line: string) => line.trimEnd().replace(/(?<=\S)\s+/g, '');
  let next = 0;
  const lines = diffArrays(before.map(unspaced), after.map(unspaced)).flatMap(
    ({ added, removed, count }) => {
      const fresh = removed ? [] : after.slice(next, (next += count));
      const old = added ? [] : before.splice(0, count);
      return added || removed ? fresh : old;
    },
  );
  return bom + lines.join(yaml.text.includes('\r\n') ? '\r\n' : '\n');
}

/** The library would move the comment in `key: # why` down to the first line of the block below. */
function keepCommentsBesideKeys(document: Document, text: string): void {
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !key.range || !isCollection(value) || !value.commentBefore) return;
      if (!/^:[ \t]*#/.test(text.slice(key.range[1], value.range?.[0]))) return;
      const [beside, ...below] = value.commentBefore.split('\n');
      key.comment = beside;
      value.commentBefore = below.join('\n');
    },
  });
}

/**
 * A reader sees the old text or the new, never a part. A symbolic link and the mode are kept. False,
 * with nothing written, where the file no longer holds `expected`: someone has saved it meanwhile.
 */
export function replaceFile(
  file: string,
  text: string,
  { expected, keepInode }: { expected?: string; keepInode?: boolean } = {},
): boolean {
  const exists = existsSync(file);
  const target = exists ? realpathSync(file) : file;
  const draft = `${target}.${randomUUID()}.tmp`;
  const mode = exists ? statSync(target).mode : undefined;
  // Or each try at a read-only file would leave its draft behind.
  if (exists && keepInode) accessSync(target, constants.W_OK);
  writeFileSync(draft, text, { flush: true, mode });
  // The umask has narrowed it.
  if (mode !== undefined) chmodSync(draft, mode);
  // After the slow write, so that an editor has the least time to slip in.
  if (expected !== undefined && textOrEmpty(target) !== expected) {
    rmSync(draft);
    return false;
  }
  if (keepInode) {
    overwrite(target, Buffer.from(text));
    rmSync(draft);
  } else renameSync(draft, target);
  return true;
}

/**
 * For a file that a sandbox has mounted read-only: a rename would drop the mount. One write covers
 * all of the old text, and the draft outlives it, in case the power fails.
 */
function overwrite(file: string, bytes: Buffer): void {
  const padding = Buffer.alloc(Math.max(0, statSync(file).size - bytes.length), '\n');
  writeFileSync(file, Buffer.concat([bytes, padding]), { flag: 'r+', flush: true });
  if (padding.length > 0) truncateSync(file, bytes.length);
}

export const textOrEmpty = (file: string) => (existsSync(file) ? readFileSync(file, 'utf8') : '');
