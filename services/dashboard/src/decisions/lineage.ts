import type { Provenance } from '../api/resources.ts';

export type GraphNode = Provenance['nodes'][number];
interface Link {
  from: string;
  to: string;
  /** From a decision to the one that replaced it. */
  supersedes?: boolean;
}

/** The order in which a reason becomes code. Other nodes are reached through their neighbours. */
const STAGES: GraphNode['type'][] = ['requirement', 'decision', 'task', 'commit'];

/** The graph as one flow from requirement to commit. A task leads straight to its change's commit. */
export function flowOf({ nodes, edges }: Pick<Provenance, 'nodes' | 'edges'>) {
  const types = new Map(nodes.map(({ id, type }) => [id, type]));
  const stage = (id: string) => STAGES.indexOf(types.get(id) ?? 'file');
  const links = new Map<string, Link>();
  function link(a: string, b: string) {
    if (stage(a) < 0 || stage(b) < 0 || stage(a) === stage(b)) return;
    const [from, to] = stage(a) < stage(b) ? [a, b] : [b, a];
    links.set(JSON.stringify([from, to]), { from, to });
  }

  const aroundChange = new Map<string, string[]>();
  const successors = new Map<string, string>();
  for (const { from, type, to } of edges) {
    link(from, to);
    if (type === 'supersedes') {
      successors.set(to, from);
      links.set(JSON.stringify([to, from]), { from: to, to: from, supersedes: true });
    }
    const [change, other] = types.get(from) === 'change' ? [from, to] : [to, from];
    if (types.get(change) !== 'change') continue;
    const around = aroundChange.get(change) ?? [];
    for (const neighbour of around) link(neighbour, other);
    aroundChange.set(change, [...around, other]);
  }

  // Each stage that has a node is a column, and a decision stands one before its successor.
  const flowing = nodes.filter(({ id }) => stage(id) >= 0);
  const placeOf = (id: string) => stage(id) - successorsOf(id, successors) / (nodes.length + 1);
  const columns = [...new Set(flowing.map(({ id }) => placeOf(id)))].sort((a, b) => a - b);
  const column = (id: string) => columns.indexOf(placeOf(id));
  return {
    nodes: flowing,
    links: [...links.values()]
      .map((each) => ({ ...each, span: column(each.to) - column(each.from) }))
      .filter(({ span }) => span > 0),
  };
}

/** How many decisions have followed one. People's records may supersede each other in a ring. */
function successorsOf(id: string, successors: Map<string, string>): number {
  const chain = new Set([id]);
  for (const each of chain) chain.add(successors.get(each) ?? each);
  return chain.size - 1;
}

/** A node, all that led to it, and all that came of it. */
export function lineageOf(links: Link[], id: string): Set<string> {
  const reach = (near: 'from' | 'to', far: 'from' | 'to') => {
    const found = new Set([id]);
    for (const node of found)
      for (const link of links) if (link[near] === node) found.add(link[far]);
    return found;
  };
  return new Set([...reach('from', 'to'), ...reach('to', 'from')]);
}

export const nameOf = ({ id, type }: GraphNode) => id.slice(type.length + 1);
