import { useEffect, useRef } from 'react';
import { useDecisions } from '../api/reads.ts';
import type { Provenance } from '../api/resources.ts';
import { Card, Facts } from '../controls/card.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { inWords } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { ProofBadge } from '../report/status.tsx';
import { TaskLink } from '../tasks/task-link.tsx';
import { type GraphNode, nameOf } from './lineage.ts';
import { DecisionRecord } from './record.tsx';

/** Each kind of edge, read from its start and from its end. */
const READINGS: Record<Provenance['edges'][number]['type'], [string, string]> = {
  serves: ['Serves', 'Served by'],
  depends_on: ['Depends on', 'Needed by'],
  follows: ['Reworks', 'Reworked by'],
  affects: ['Affects', 'Affected by'],
  supersedes: ['Supersedes', 'Superseded by'],
  motivates: ['Motivates', 'Motivated by'],
  derives_from: ['Derives from', 'Led to'],
  built_on: ['Built on', 'Binds'],
  delivers: ['Delivers', 'Delivered by'],
  lands: ['Lands', 'Landed by'],
  touches: ['Touches', 'Touched by'],
  checks: ['Checks', 'Checked by'],
};

function neighboursOf({ nodes, edges }: Provenance, id: string): Map<string, GraphNode[]> {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const found = new Map<string, GraphNode[]>();
  for (const { from, type, to } of edges) {
    const other = from === id ? byId.get(to) : to === id && byId.get(from);
    const reading = READINGS[type][from === id ? 0 : 1];
    if (other) found.set(reading, [...(found.get(reading) ?? []), other]);
  }
  return found;
}

interface Props {
  graph: Provenance;
  node: GraphNode;
  onSelect: (id: string) => void;
}

export function NodeCard({ graph, node, onSelect }: Props) {
  const decisions = useDecisions(useCurrentProject().id).data;
  const name = nameOf(node);
  const decision = node.type === 'decision' && decisions?.find(({ key }) => key === name);
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    ref.current?.focus({ preventScroll: true });
    // On a narrow screen it lies under the graph.
    ref.current?.querySelector('header')?.scrollIntoView({ block: 'nearest' });
  }, []);

  const neighbours = [...neighboursOf(graph, node.id)].map(([reading, others]) => {
    const links = others.map(({ id, type, label }) => (
      <div key={id}>
        <small>{inWords(type)}</small>{' '}
        <button className="link" onClick={() => onSelect(id)}>
          {label}
        </button>
      </div>
    ));
    return [reading, links] as const;
  });
  const covered = graph.coverage.find(({ id }) => `requirement:${id}` === node.id);
  const check = graph.coverage
    .flatMap(({ checks }) => checks)
    .find(({ id }) => `check:${id}` === node.id);
  const proof = {
    Status: covered && <ProofBadge status={covered.status} />,
    Result: check && `It ${check.explanation}`,
  };
  return (
    <div ref={ref} className="aside" tabIndex={-1}>
      <Card
        title={inWords(node.type)}
        about={!decision && <code>{name}</code>}
        actions={node.type === 'task' && <TaskLink task={name}>Open the task</TaskLink>}
      >
        {decision ? (
          <DecisionRecord decision={decision} />
        ) : (
          <p>
            <Sentence text={node.label} />
          </p>
        )}
        <Facts facts={{ ...proof, ...Object.fromEntries(neighbours) }} />
      </Card>
    </div>
  );
}
