import { Signpost } from 'lucide-react';
import { useMemo } from 'react';
import { useDecisions, useGraph } from '../api/reads.ts';
import type { Decision, Provenance } from '../api/resources.ts';
import { useParameter } from '../controls/address.ts';
import { Card, Page } from '../controls/card.tsx';
import { Empty, Loaded } from '../controls/states.tsx';
import { inWords } from '../controls/wording.ts';
import { Diagram, type DiagramNode, type Emphasis } from '../diagrams/diagram.tsx';
import { useCurrentProject } from '../project/current.ts';
import { statusInWords } from '../tasks/standing.ts';
import './decisions.css';
import { flowOf, type GraphNode, lineageOf, nameOf } from './lineage.ts';
import { NodeCard } from './node-card.tsx';
import { DecisionRecord, standingOf, toneOf } from './record.tsx';
import { useTitles } from './titles.ts';

function captionOf(node: GraphNode): string {
  const { type, status, label } = node;
  if (type === 'commit') return `Commit ${label}`;
  const kind = type === 'requirement' ? nameOf(node) : inWords(type);
  return status ? `${kind} · ${(type === 'decision' ? standingOf : statusInWords)(status)}` : kind;
}

function forceOf({ type, status }: GraphNode): DiagramNode['force'] {
  if (type !== 'decision' || status === 'proposed') return undefined;
  return status === 'accepted' ? 'holds' : 'lapsed';
}

function Explorer({ graph }: { graph: Provenance }) {
  const [selected, select] = useParameter('node');
  const flow = useMemo(() => flowOf(graph), [graph]);
  const titleOf = useTitles(graph);
  const node = graph.nodes.find(({ id }) => id === selected);
  const lineage = node && flow.nodes.includes(node) ? lineageOf(flow.links, node.id) : null;
  const emphasis = (...ids: string[]): Emphasis =>
    !lineage ? 'plain' : ids.every((id) => lineage.has(id)) ? 'strong' : 'faint';

  return (
    <div className={node && 'with-aside'}>
      <Card
        title="From requirement to commit"
        about="Choose anything to see what led to it, and what came of it."
        actions={node && <button onClick={() => select(null)}>Clear</button>}
      >
        <Diagram
          label="Decision graph"
          direction="LR"
          nodes={flow.nodes.map((each) => ({
            id: each.id,
            title: titleOf(each),
            force: forceOf(each),
            caption: captionOf(each),
            tone: toneOf(each.status),
            emphasis: emphasis(each.id),
          }))}
          edges={flow.links.map(({ supersedes, ...link }) => ({
            ...link,
            ...(supersedes && { label: 'superseded by', dashed: true }),
            emphasis: emphasis(link.from, link.to),
          }))}
          current={selected}
          start={flow.nodes.find((each) => forceOf(each) === 'holds')?.id}
          onSelect={select}
        />
      </Card>
      {node && <NodeCard key={node.id} graph={graph} node={node} onSelect={select} />}
    </div>
  );
}

const inForceFirst = (a: Decision, b: Decision) =>
  Number(b.status === 'accepted') - Number(a.status === 'accepted');

export function DecisionsTab() {
  const { id } = useCurrentProject();
  return (
    <Page>
      <Loaded query={useGraph(id)}>
        {(graph) => graph.nodes.length > 0 && <Explorer graph={graph} />}
      </Loaded>
      <Card title="Decision records">
        <Loaded query={useDecisions(id)}>
          {(decisions) =>
            decisions.length === 0 ? (
              <Empty icon={Signpost} title="No decisions are on record">
                When an approval settles something worth keeping, the Product Owner proposes one.
              </Empty>
            ) : (
              <ul className="rows">
                {decisions.toSorted(inForceFirst).map((decision) => (
                  <li key={decision.key}>
                    <DecisionRecord decision={decision} folded />
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
    </Page>
  );
}
