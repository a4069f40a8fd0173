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
  /** `holds` is filled with its tone, and `lapsed` is struck through. */
  force?: 'holds' | 'lapsed';
}

export interface DiagramEdge {
  from: string;
  to: string;
  label?: string;
  /** How many columns or rows it crosses at least. */
  span?: number;
  dashed?: boolean;
  emphasis: Emphasis;
}

export interface DiagramProps {
  label: string;
  direction: Shape['direction'];
  nodes: DiagramNode[];
  edges: DiagramEdge[];
  /** Outlined, and in view at the start where the whole cannot be. */
  current?: string | null;
  /** What is in view at the start, where nothing is current. */
  start?: string;
  onSelect: (id: string) => void;
}

/** Across the page, width is scarce and titles are long, so they get two lines. */
const BOXES = { LR: { width: 156, height: 62 }, TB: { width: 184, height: 46 } };
const Canvas = lazy(() => import('./canvas.tsx'));

/** A graph that lays itself out. */
export function Diagram(props: DiagramProps) {
  const box = BOXES[props.direction];
  const layout = useLayout({
    direction: props.direction,
    box,
    nodes: props.nodes.map(({ id }) => id),
    edges: props.edges.map(({ from, to, label, span }) => ({ from, to, label, span })),
  });
  return (
    <Suspense fallback={<Loading />}>
      <Loaded query={layout}>{(laid) => <Canvas {...props} box={box} layout={laid} />}</Loaded>
    </Suspense>
  );
}
