import { Workflow as WorkflowIcon } from 'lucide-react';
import { useRef } from 'react';
import { useWorkflow } from '../api/reads.ts';
import type { Workflow } from '../api/resources.ts';
import { useParameter } from '../controls/address.ts';
import { Card, Facts, Page } from '../controls/card.tsx';
import { Empty, Loaded } from '../controls/states.tsx';
import { inWords } from '../controls/wording.ts';
import { Diagram, type DiagramEdge, type DiagramNode } from '../diagrams/diagram.tsx';
import { edgeKey } from '../diagrams/layout.ts';
import { useCurrentProject } from '../project/current.ts';
import { doingOf, doneBy, type Graph, type Step, waysOf } from './words.ts';
import './workflow.css';

const END = 'end';
/** A longer label is cut on the edge, and read in its step's card. */
const LABEL_CHARACTERS = 34;

function draw(graph: Graph, { guards }: Workflow, path: string[], current: string) {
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
  const edges = Object.entries(graph.nodes).flatMap(([from, step]) => {
    const ways = waysOf(step, guards);
    return [...new Set(ways.map(({ to }) => to))].map((to): DiagramEdge => {
      const words = ways.flatMap((way) => (way.to === to && way.words) || []).join(', or ');
      const label =
        words.length > LABEL_CHARACTERS ? `${words.slice(0, LABEL_CHARACTERS - 1)}…` : words;
      return { from, to, label, emphasis: taken.has(edgeKey({ from, to })) ? 'strong' : 'plain' };
    });
  });
  return { nodes, edges };
}

interface AboutProps {
  name: string;
  step: Step | undefined;
  guards: Workflow['guards'];
  onSelect: (name: string) => void;
}

function About({ name, step, guards, onSelect }: AboutProps) {
  if (!step) return <Card title="End">The work is over. It goes on if more is added.</Card>;
  const facts = {
    'Done by': step.type !== 'event_wait' && doneBy(step),
    Asks: 'prompt' in step && step.prompt,
    Then: waysOf(step, guards).map(({ to, words, guard }, index) => (
      <div key={index}>
        <button className="link" onClick={() => onSelect(to)}>
          {inWords(to)}
        </button>
        {words && `, ${words}`}
        {guard && (
          <>
            : <code>{guard}</code>
          </>
        )}
      </div>
    )),
  };
  return (
    <Card title={inWords(name)} about={doingOf(step)}>
      <Facts facts={facts} />
    </Card>
  );
}

function Run({ graph, workflow }: { graph: Graph; workflow: Workflow }) {
  const [selected, setStep] = useParameter('step');
  const aside = useRef<HTMLDivElement>(null);
  function select(step: string) {
    setStep(step);
    // On a narrow screen it lies under the graph.
    aside.current?.firstElementChild?.scrollIntoView({ block: 'nearest' });
  }
  const current = workflow.node ?? END;
  const path = workflow.node ? workflow.path : [...workflow.path, END];
  const isKnown = selected === END || Object.hasOwn(graph.nodes, selected ?? '');
  const shown = selected !== null && isKnown ? selected : current;
  return (
    <div className="with-aside">
      <Card
        title="Lifecycle"
        about={`“${graph.name}”, version ${graph.version}. Drag to move it, and choose a step to read about it.`}
      >
        <Diagram
          label="Lifecycle"
          direction="TB"
          {...draw(graph, workflow, path, current)}
          current={shown}
          onSelect={select}
        />
      </Card>
      <div ref={aside} className="aside">
        <About name={shown} step={graph.nodes[shown]} guards={workflow.guards} onSelect={select} />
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
