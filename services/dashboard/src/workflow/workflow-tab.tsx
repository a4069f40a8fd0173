import { Workflow as WorkflowIcon } from 'lucide-react';
import { useState } from 'react';
import { useWorkflow } from '../api/reads.ts';
import type { Workflow } from '../api/resources.ts';
import { Card, Facts, Page } from '../controls/card.tsx';
import { Empty, Loaded } from '../controls/states.tsx';
import { inWords } from '../controls/wording.ts';
import { Diagram, type DiagramEdge, type DiagramNode } from '../diagrams/diagram.tsx';
import { edgeKey } from '../diagrams/layout.ts';
import { useCurrentProject } from '../project/current.ts';

type Graph = NonNullable<Workflow['definition']>;
type Step = Graph['nodes'][string];

const END = 'end';
const DONE_BY: Record<Step['type'], string> = {
  agent: 'Product Owner',
  tool: 'Bloom',
  human: 'You',
  event_wait: 'Waiting',
  mapped: 'For each item',
};

function doneBy(step: Step): string {
  return 'action' in step && step.action === 'test_product'
    ? 'Tester and Bloom'
    : DONE_BY[step.type];
}

function draw(graph: Graph, path: string[], current: string) {
  const taken = new Set(path.map((to, index) => edgeKey({ from: path[index - 1] ?? '', to })));
  const nodes = [...Object.keys(graph.nodes), END].map((id): DiagramNode => {
    const step = graph.nodes[id];
    const visits = path.filter((node) => node === id).length;
    const here = id === current && id !== END;
    const notes = [
      step ? doneBy(step) : visits > 0 && 'Finished',
      here ? 'now' : visits > 1 && `${visits} times`,
    ];
    return {
      id,
      title: inWords(id),
      caption: notes.filter(Boolean).join(' · '),
      tone: here ? (step?.type === 'human' ? 'warn' : 'busy') : visits > 0 ? 'good' : 'quiet',
      emphasis: visits > 0 ? 'plain' : 'faint',
    };
  });
  const edges = Object.entries(graph.nodes).flatMap(([from, { next }]) =>
    next.map(({ to, when }): DiagramEdge => {
      const label = when && when.length > 28 ? `${when.slice(0, 27)}…` : when;
      return { from, to, label, emphasis: taken.has(edgeKey({ from, to })) ? 'strong' : 'plain' };
    }),
  );
  return { nodes, edges };
}

function About({ name, step }: { name: string; step: Step | undefined }) {
  if (!step) return <Card title="End">The run is over. It goes on if work is added.</Card>;
  const facts = {
    'Done by': 'event' in step || step.type === 'mapped' ? null : doneBy(step),
    Action: 'action' in step && <code>{step.action}</code>,
    Asks: 'prompt' in step && step.prompt,
    'Waits for': 'event' in step && <code>{step.event}</code>,
    Writes: step.writes?.join(', '),
    Then: step.next.map(({ to, when }, index) => (
      <div key={index}>
        {inWords(to)} {when && <code>if {when}</code>}
      </div>
    )),
  };
  return (
    <Card title={inWords(name)} about={step.description}>
      <Facts facts={facts} />
    </Card>
  );
}

function Run({ graph, workflow }: { graph: Graph; workflow: Workflow }) {
  const [selected, select] = useState<string | null>(null);
  const current = workflow.node ?? END;
  const path = workflow.node ? workflow.path : [...workflow.path, END];
  const shown = selected ?? current;
  return (
    <div className="with-aside">
      <Card
        title="Lifecycle"
        about={`“${graph.name}”, version ${graph.version}. Drag to move it, and choose a step to read about it.`}
      >
        <Diagram
          label="Lifecycle"
          direction="TB"
          {...draw(graph, path, current)}
          current={current}
          onSelect={select}
        />
      </Card>
      <div className="aside">
        <About name={shown} step={graph.nodes[shown]} />
        <Card title="Path taken" about="The latest step is first.">
          <ol className="steps" tabIndex={0}>
            {path.toReversed().map((node, index) => (
              <li key={index} aria-current={index === 0 ? 'step' : undefined}>
                {inWords(node)}
              </li>
            ))}
          </ol>
        </Card>
      </div>
    </div>
  );
}

export function WorkflowTab() {
  return (
    <Page>
      <Loaded query={useWorkflow(useCurrentProject().id)}>
        {(workflow) =>
          workflow.definition ? (
            <Run graph={workflow.definition} workflow={workflow} />
          ) : (
            <Empty icon={WorkflowIcon} title="This project has no lifecycle">
              Its tasks come from a plan file. A project that starts from an idea follows a graph.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
