import { useEffect, useRef } from 'react';
import { useDecisions } from '../api/reads.ts';
import type { Provenance } from '../api/resources.ts';
import { Card, Facts } from '../controls/card.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { inWords } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { ProofBadge } from '../report/status.tsx';
import { TaskLink } from '../tasks/task-link.tsx';
import { Commit } from './commit.tsx';
import { type GraphNode, nameOf } from './lineage.ts';
import { DecisionRecord } from './record.tsx';
import { useTitles } from './titles.ts';

/** Each kind of edge, read from its start and from its end. A record tells of `supersedes` itself. */
const READINGS: Partial<Record<Provenance['edges'][number]['type'], [string, string]>> = {
  serves: ['Serves', 'Served by'],
  depends_on: ['Depends on', 'Needed by'],
  follows: ['Reworks', 'Reworked by'],
  affects: ['Affects', 'Affected by'],
  motivates: ['Motivates', 'Motivated by'],
  derives_from: ['Derives from', 'Led to'],
  built_on: ['Built on', 'Binds'],
  delivers: ['Delivers', 'Landed as'],
  touches: ['Touches', 'Touched by'],
  checks: ['Checks', 'Checked by'],
};

/** A change is shown as its commit, so that a task leads straight there. */
function neighboursOf({ nodes, edges }: Provenance, id: string): Map<string, GraphNode[]> {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const found = new Map<string, GraphNode[]>();
  for (const { type, to, ...edge } of edges) {
    const from = edge.from.replace(/^change:/, 'commit:');
    const other = from === id ? byId.get(to) : to === id && byId.get(from);
    const reading = READINGS[type]?.[from === id ? 0 : 1];
    if (other && reading) found.set(reading, [...(found.get(reading) ?? []), other]);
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
  const titleOf = useTitles(graph);
  const name = nameOf(node);
  const decision = node.type === 'decision' && decisions?.find(({ key }) => key === name);
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    ref.current?.focus({ preventScroll: true });
    // On a narrow screen it lies under the graph.
    ref.current?.querySelector('header')?.scrollIntoView({ block: 'nearest' });
  }, []);

  const neighbours = [...neighboursOf(graph, node.id)].map(([reading, others]) => {
    const links = others.map((other) => (
      <div key={other.id}>
        {other.type === 'requirement' && `${nameOf(other)} `}
        <button className="link" onClick={() => onSelect(other.id)}>
          {titleOf(other).replaceAll('`', '')}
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
        about={
          node.type === 'commit' ? <code>{node.label}</code> : node.type === 'requirement' && name
        }
        actions={node.type === 'task' && <TaskLink task={name}>Open the task</TaskLink>}
      >
        {decision ? (
          <DecisionRecord decision={decision} />
        ) : node.type === 'commit' ? (
          <Commit graph={graph} commit={name} />
        ) : (
          <p>
            <Sentence text={titleOf(node)} />
          </p>
        )}
        <Facts facts={{ ...proof, ...Object.fromEntries(neighbours) }} />
      </Card>
    </div>
  );
}
