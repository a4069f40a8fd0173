import {
  Background,
  Controls,
  type Node,
  type NodeProps,
  ReactFlow,
  useReactFlow,
  ViewportPortal,
} from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import { type RefObject, useEffect, useId, useRef } from 'react';
import type { DiagramEdge, DiagramNode, DiagramProps } from './diagram.tsx';
import { edgeKey, type Layout, type Shape } from './layout.ts';

const MARGIN = 16;
/** Room for the zoom buttons, under the graph. */
const CONTROLS = 28;
/** Below this, titles cannot be read: better a part of the graph than a speckle of all of it. */
const READABLE_ZOOM = 0.8;
/** Past this, only what is in view is in the page. */
const MANY_NODES = 150;

type Box = Node<{ node: DiagramNode; current: boolean; onSelect: (id: string) => void }>;

function BoxNode({ data: { node, current, onSelect } }: NodeProps<Box>) {
  const flow = useReactFlow();
  function reveal(button: HTMLElement) {
    const [zoom, nodes] = [flow.getZoom(), [{ id: node.id }]];
    if (button.matches(':focus-visible'))
      void flow.fitView({ nodes, minZoom: zoom, maxZoom: zoom });
  }
  return (
    <button
      className={`box-node ${node.tone} ${node.emphasis} ${node.force ?? ''}`}
      aria-current={current}
      title={node.title}
      onClick={() => onSelect(node.id)}
      onFocus={({ currentTarget }) => reveal(currentTarget)}
    >
      <span className="two-lines">{node.title.replaceAll('`', '')}</span>
      <small className="clip">{node.caption}</small>
    </button>
  );
}
const nodeTypes = { box: BoxNode };

/** Drawn along the layout's own routes, which go around the nodes. */
function Edges({ edges, layout }: { edges: DiagramEdge[]; layout: Layout }) {
  const arrow = useId();
  return (
    <svg className="edges" width={layout.width} height={layout.height} aria-hidden>
      {['strong', 'plain', 'faint'].map((emphasis) => (
        <marker
          key={emphasis}
          id={arrow + emphasis}
          className={emphasis}
          viewBox="0 0 8 8"
          refX={7}
          refY={4}
          markerWidth={7}
          markerHeight={7}
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <polygon points="0,0 8,4 0,8" />
        </marker>
      ))}
      {edges.map((edge, index) => {
        const route = layout.edges.get(edgeKey(edge));
        return (
          route && (
            <g key={index} className={edge.emphasis}>
              <path
                d={route.path}
                strokeDasharray={edge.dashed ? '5 4' : undefined}
                markerEnd={`url(#${arrow}${edge.emphasis})`}
              />
              {edge.label && <text {...route.label}>{edge.label}</text>}
            </g>
          )
        );
      })}
    </svg>
  );
}

interface Framing {
  frame: RefObject<HTMLElement | null>;
  layout: Layout;
  /** The middle of the node to keep in view. */
  x: number;
  y: number;
}

/** Shows the whole graph if it can be read so, and else the part around one node. */
function Framer({ frame, layout: { width, height }, x, y }: Framing) {
  const { setViewport, viewportInitialized } = useReactFlow();
  useEffect(() => {
    const box = frame.current;
    if (!box || !viewportInitialized) return;
    const resizing = new ResizeObserver(() => {
      const across = box.clientWidth - 2 * MARGIN;
      const down = box.clientHeight - 2 * MARGIN - CONTROLS;
      const zoom = Math.min(1, Math.max(READABLE_ZOOM, Math.min(across / width, down / height)));
      const offset = (room: number, whole: number, middle: number) =>
        MARGIN +
        (whole * zoom <= room
          ? (room - whole * zoom) / 2
          : Math.min(0, Math.max(room - whole * zoom, room / 2 - middle * zoom)));
      void setViewport({ x: offset(across, width, x), y: offset(down, height, y), zoom });
    });
    resizing.observe(box);
    return () => resizing.disconnect();
  }, [frame, width, height, x, y, setViewport, viewportInitialized]);
  return null;
}

export default function Canvas(props: DiagramProps & { layout: Layout; box: Shape['box'] }) {
  const { label, edges, current, start, onSelect, layout, box } = props;
  const frame = useRef<HTMLDivElement>(null);
  const nodes = props.nodes.flatMap((node): Box[] => {
    const position = layout.nodes.get(node.id);
    const data = { node, current: node.id === current, onSelect };
    return position ? [{ id: node.id, type: 'box', position, ...box, data }] : [];
  });

  const { x, y } = layout.nodes.get(current ?? start ?? '') ?? nodes[0]?.position ?? { x: 0, y: 0 };

  return (
    <div ref={frame} className="diagram" style={{ height: layout.height + 2 * MARGIN + CONTROLS }}>
      <ReactFlow
        aria-label={label}
        nodes={nodes}
        nodeTypes={nodeTypes}
        onlyRenderVisibleElements={nodes.length > MANY_NODES}
        minZoom={0.05}
        maxZoom={1.5}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        elementsSelectable={false}
        panActivationKeyCode={null}
        zoomOnScroll={false}
        preventScrolling={false}
      >
        <Framer frame={frame} layout={layout} x={x + box.width / 2} y={y + box.height / 2} />
        <Background gap={20} />
        <Controls showInteractive={false} position="bottom-left" orientation="horizontal" />
        <ViewportPortal>
          <Edges edges={edges} layout={layout} />
        </ViewportPortal>
      </ReactFlow>
    </div>
  );
}
