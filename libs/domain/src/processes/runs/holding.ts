// Once a plan is published, its tasks wait for every question that the graph still has for the owner.
import { type GraphNode, HANDS_ON } from '@bloom/contracts';
import { nodesFrom, type Run } from '@bloom/workflow';
import type { Next } from '../../kernel/process.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { tell } from '../../records/conversation/conversation.ts';
import { awaitingAnswer, conversationQuestion } from '../../records/questions/questions.ts';
import type { Work } from '../../work/history/state.ts';
import type { Stage } from '../../work/stages/stage.ts';
import { hasOpenTasks, type Task } from '../../work/tasks/state.ts';
import { actionOf, TEST_PRODUCT } from './runs.ts';

/** Whether the run is at a question, or can come to one before it next waits for the tasks. */
function asksFirst(run: Run | undefined): boolean {
  if (!run?.node) return false;
  const goesOn = (node: GraphNode) => node.type !== 'event_wait' && actionOf(node) !== TEST_PRODUCT;
  const ahead = nodesFrom(run.graph, run.node, goesOn);
  return [...ahead].some((name) => run.graph.nodes[name]?.type === 'human');
}

export function approvalWait(state: Work, { spec, byHand, duty }: Task): Next<Work> {
  const { lifecycle, proposal } = state.runs;
  // What a person merges or reverts is not the plan's, nor is what takes a feature to its target.
  if (!state.plan.approved || byHand || duty || [HANDS_ON, 'revert'].includes(spec.kind)) return;
  if (!asksFirst(lifecycle) && !(proposal?.channels.applied && asksFirst(proposal))) return;
  const asked = conversationQuestion(state);
  return {
    wait: asked ? awaitingAnswer(asked) : 'Waiting for the graph, which may ask you first.',
  };
}

export const approvalStage: Stage = { shows: 'awaiting_client', next: approvalWait };

/** A "no" that ends the run would otherwise let go the very tasks that it was to hold. */
export function pauseIfDeclined(recorder: Recorder<Work>, { declined }: Run): void {
  const { state } = recorder;
  if (!declined || state.paused || !hasOpenTasks(state)) return;
  recorder.emit('ProjectPaused', {});
  const how = `If you want its tasks to run after all, \`bloom resume ${state.id}\` starts them.`;
  tell(recorder, 'bloom', `You said no, so the project is paused. ${how}`);
}
