import type { GraphView } from '@bloom/contracts';
import { clip, oneLine } from '../terminal/index.ts';

type Graph = Pick<GraphView, 'nodes' | 'edges'>;
type Node = Graph['nodes'][number];

/** Mermaid, as GitHub and its own editor set it up, draws no more. */
export const MOST_EDGES = 500;
const LABEL_COLUMNS = 80;
const RETIRED = ['superseded', 'deprecated', 'dropped', 'cancelled'];

const SHAPES: Record<Node['type'], [string, string]> = {
  requirement: ['([', '])'],
  decision: ['{{', '}}'],
  approval: ['>', ']'],
  task: ['[', ']'],
  change: ['[[', ']]'],
  commit: ['(', ')'],
  file: ['[/', '/]'],
  check: ['[\\', '\\]'],
};

/**
 * Whatever Mermaid, Markdown or HTML could act on becomes a character code. That includes what
 * makes a list or a link, and the space in "direction TB", which Mermaid obeys even in quotes.
 */
const asText = (text: string) =>
  text.replace(
    /[^\p{L}\p{M}\p{N} ,./…-]|^-|(?<=^\d+|www)\.|(?<=direction) /giu,
    (mark) => `#${mark.codePointAt(0)};`,
  );

function labelOf({ id, type, label, status }: Node): string {
  const name = type === 'requirement' ? `${id.slice(type.length + 1)} ${label}` : label;
  const text = clip(oneLine(name), LABEL_COLUMNS) || type;
  return asText(status ? `${text}, ${status}` : text);
}

/** Leaves out the finest kinds of node, as far as it takes to be drawn. */
export function fitted(graph: Graph): Graph & { leftOut: Node['type'][] } {
  let { nodes, edges } = graph;
  const leftOut: Node['type'][] = [];
  for (const type of ['file', 'commit', 'change', 'check'] as const) {
    if (edges.length <= MOST_EDGES) break;
    if (!nodes.some((node) => node.type === type)) continue;
    nodes = nodes.filter((node) => node.type !== type);
    const kept = new Set(nodes.map(({ id }) => id));
    edges = edges.filter(({ from, to }) => kept.has(from) && kept.has(to));
    leftOut.push(type);
  }
  return { nodes, edges, leftOut };
}

export function mermaid({ nodes, edges }: Graph): string {
  const names = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const retired = nodes.filter(({ status }) => RETIRED.includes(status ?? ''));
  const lines = [
    ...nodes.map((node) => `${names.get(node.id)}${SHAPES[node.type].join(`"${labelOf(node)}"`)}`),
    ...edges.map(
      ({ from, type, to }) => `${names.get(from)} -->|${type.replace('_', ' ')}| ${names.get(to)}`,
    ),
    'classDef retired stroke-dasharray:4 4',
    ...retired.map(({ id }) => `class ${names.get(id)} retired`),
  ];
  return ['flowchart LR', ...lines].join('\n  ');
}
