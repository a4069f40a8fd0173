import { Graph, layout } from '@dagrejs/dagre';

export interface Point {
  x: number;
  y: number;
}

/** All that decides where things go. While it stays the same, nothing moves. */
export interface Shape {
  direction: 'TB' | 'LR';
  box: { width: number; height: number };
  nodes: string[];
  /** `span` is how many ranks an edge crosses at least: one, unless given. */
  edges: { from: string; to: string; label?: string; span?: number }[];
}

export interface Layout {
  width: number;
  height: number;
  /** Top left corners. */
  nodes: Map<string, Point>;
  /** SVG paths, by `edgeKey`. */
  edges: Map<string, { path: string; label: Point }>;
}

const LETTER_PX = 6.2;
/** An edge runs level for this long before a node, so that its arrow points straight in. */
const ARROW_PX = 6;

export const edgeKey = ({ from, to }: { from: string; to: string }) => JSON.stringify([from, to]);

export function layOut({ direction, box, nodes, edges }: Shape): Layout {
  const graph = new Graph();
  const across = direction === 'LR';
  graph.setGraph({
    rankdir: direction,
    nodesep: across ? 10 : 44,
    ranksep: across ? 40 : 26,
    edgesep: across ? 6 : 20,
  });
  // dagre keeps ids as keys of plain objects, so it is given numbers.
  const numbers = new Map(nodes.map((id, index) => [id, String(index)]));
  for (const number of numbers.values()) graph.setNode(number, { ...box });
  const known = edges.flatMap((edge) => {
    const [v, w] = [numbers.get(edge.from), numbers.get(edge.to)];
    if (v === undefined || w === undefined) return [];
    const room = edge.label ? { width: edge.label.length * LETTER_PX, height: 16 } : {};
    graph.setEdge(v, w, { ...room, labelpos: 'c', minlen: edge.span ?? 1 });
    return { key: edgeKey(edge), v, w };
  });
  layout(graph);

  const { width, height } = graph.graph() as { width: number; height: number };
  const corner = ({ x, y }: Point) => ({ x: x - box.width / 2, y: y - box.height / 2 });
  return {
    width,
    height,
    nodes: new Map([...numbers].map(([id, number]) => [id, corner(graph.node(number) as Point)])),
    edges: new Map(
      known.map(({ key, v, w }) => {
        const { points, x = 0, y = 0 } = graph.edge(v, w) as Partial<Point> & { points: Point[] };
        const [from, to] = [graph.node(v), graph.node(w)] as [Point, Point];
        // Of dagre's points, every second lies in a column of nodes, and the others in a gap.
        const lanes = points.slice(1, -1).filter((_, index) => index % 2 === 1);
        const path = across ? sideToSide(from, lanes, to, box.width / 2) : curveThrough(points);
        return [key, { path, label: { x, y } }];
      }),
    ),
  };
}

/** Level through each column that it passes, and bent only in the gaps, so it crosses no node. */
function sideToSide(from: Point, lanes: Point[], to: Point, half: number): string {
  const stops = [...lanes, to];
  const legs = stops.map((stop, index) => {
    const last = stops[index - 1] ?? from;
    const middle = (last.x + stop.x) / 2;
    const bend = `C${middle},${last.y} ${middle},${stop.y} ${stop.x - half - ARROW_PX},${stop.y}`;
    return `${bend} H${stop === to ? stop.x - half : stop.x + half}`;
  });
  return `M${from.x + half},${from.y} ${legs.join(' ')}`;
}

/** From the first point to the last, rounded at those between. */
function curveThrough(points: Point[]): string {
  return points
    .map((point, index) => {
      const [here, next] = [`${point.x},${point.y}`, points[index + 1]];
      if (index === 0) return `M${here}`;
      if (!next) return `L${here}`;
      return `Q${here} ${(point.x + next.x) / 2},${(point.y + next.y) / 2}`;
    })
    .join(' ');
}
