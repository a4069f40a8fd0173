import { diffArrays } from 'diff';
import { type Document, isCollection, isScalar, visit } from 'yaml';
import type { YamlFile } from './read.ts';

/**
 * The file's text after `change`. Comments, the BOM and line endings stay, and so does the spacing
 * of every line that the change does not touch.
 */
export function editYaml(yaml: YamlFile, change: (document: Document) => void): string {
  const document = yaml.document.clone();
  keepCommentsBesideKeys(document, yaml.text);
  change(document);
  const bom = yaml.text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const before = yaml.text.slice(bom.length).split(/\r?\n/);
  const indent = /^[^\s#].*:\s*(?:#.*\s*)*\n( +)[^\s#]/m.exec(yaml.text)?.[1]?.length ?? 2;
  const printed = document.toString({ lineWidth: 0, indent, indentSeq: !/^- /m.test(yaml.text) });
  // A closing `---`, with any comments after it, is a second document.
  const [closing = ''] = /^---.*/ms.exec(yaml.text.slice(yaml.document.range[1])) ?? [];
  const after = (printed + closing).split(/\r?\n/);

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
