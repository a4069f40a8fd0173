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
  edges: { from: string; to: string; label?: string }[];
}

export interface Layout {
  width: number;
  height: number;
  /** Top left corners. */
  nodes: Map<string, Point>;
  /** By `edgeKey`. */
  edges: Map<string, { points: Point[]; label: Point }>;
}

const LETTER_PX = 6.8;

export const edgeKey = ({ from, to }: { from: string; to: string }) => JSON.stringify([from, to]);

export function layOut({ direction, box, nodes, edges }: Shape): Layout {
  const graph = new Graph();
  const across = direction === 'LR';
  graph.setGraph({ rankdir: direction, nodesep: across ? 14 : 44, ranksep: across ? 56 : 26 });
  // dagre keeps ids as keys of plain objects, so it is given numbers.
  const numbers = new Map(nodes.map((id, index) => [id, String(index)]));
  for (const number of numbers.values()) graph.setNode(number, { ...box });
  const known = edges.flatMap((edge) => {
    const [v, w] = [numbers.get(edge.from), numbers.get(edge.to)];
    if (v === undefined || w === undefined) return [];
    const room = edge.label ? { width: edge.label.length * LETTER_PX, height: 16 } : {};
    graph.setEdge(v, w, { ...room, labelpos: 'c' });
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
        return [key, { points, label: { x, y } }];
      }),
    ),
  };
}

/** An SVG path from the first point to the last, rounded at those between. */
export function curveThrough(points: Point[]): string {
  return points
    .map((point, index) => {
      const [here, next] = [`${point.x},${point.y}`, points[index + 1]];
      if (index === 0) return `M${here}`;
      if (!next) return `L${here}`;
      return `Q${here} ${(point.x + next.x) / 2},${(point.y + next.y) / 2}`;
    })
    .join(' ');
}
