import { lazy, Suspense } from 'react';
import { Loaded, Loading, type Tone } from '../controls/states.tsx';
import type { Shape } from './layout.ts';
import { useLayout } from './use-layout.ts';

/** `strong` is on the path that the diagram is about; `faint` is beside the point. */
export type Emphasis = 'strong' | 'plain' | 'faint';

export interface DiagramNode {
  id: string;
  title: string;
  caption: string;
  tone: Tone;
  emphasis: Emphasis;
}

export interface DiagramEdge {
  from: string;
  to: string;
  label?: string;
  emphasis: Emphasis;
}

export interface DiagramProps {
  label: string;
  direction: Shape['direction'];
  nodes: DiagramNode[];
  edges: DiagramEdge[];
  /** Outlined, and in view at the start where the whole cannot be. */
  current?: string | null;
  onSelect: (id: string) => void;
}

const BOX = { width: 184, height: 46 };
const Canvas = lazy(() => import('./canvas.tsx'));

/** A graph that lays itself out. */
export function Diagram(props: DiagramProps) {
  const layout = useLayout({
    direction: props.direction,
    box: BOX,
    nodes: props.nodes.map(({ id }) => id),
    edges: props.edges.map(({ from, to, label }) => ({ from, to, label })),
  });
  return (
    <Suspense fallback={<Loading />}>
      <Loaded query={layout}>{(laid) => <Canvas {...props} box={BOX} layout={laid} />}</Loaded>
    </Suspense>
  );
}
