import {
  type Alias,
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  type ParsedNode,
  visit,
  type YAMLMap,
} from 'yaml';
import { readId } from '../reading/schema.ts';

export type Mapping = YAMLMap.Parsed;
export type Entry = Pair<ParsedNode, ParsedNode | null>;

/** The entry that is written in this very mapping, as against one that `<<` brings in. */
export const ownEntry = (map: Mapping, key: string): Entry | undefined =>
  map.items.find((entry) => isScalar(entry.key) && entry.key.value === key);

/** The mapping in which each task is written, by id, found through aliases and `<<`. */
export function taskNodes(document: Document.Parsed): Map<string, Mapping> {
  const targets = aliasTargets(document);
  const follow = (node: unknown) => (isAlias(node) ? targets.get(node) : node);

  const valueOf = (node: unknown, key: string): unknown => {
    const map = follow(node);
    if (!isMap(map)) return undefined;
    const own = ownEntry(map as Mapping, key);
    if (own) return follow(own.value);
    const merged = follow(ownEntry(map as Mapping, '<<')?.value);
    const sources = isSeq(merged) ? merged.items : [merged];
    return sources.map((source) => valueOf(source, key)).find((value) => value !== undefined);
  };

  const nodes = new Map<string, Mapping>();
  const walk = (list: unknown) => {
    for (const item of isSeq(list) ? list.items : []) {
      const id = valueOf(item, 'id');
      if (isScalar(id)) nodes.set(readId(String(id.value)), follow(item) as Mapping);
      walk(valueOf(item, 'subtasks'));
    }
  };
  walk(valueOf(document.contents, 'tasks'));
  return nodes;
}

/** In one pass: `Alias.resolve` reads the whole document for each alias. */
function aliasTargets(document: Document.Parsed): Map<Alias, Node | undefined> {
  const anchors = new Map<string, Node>();
  const targets = new Map<Alias, Node | undefined>();
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  return targets;
}
