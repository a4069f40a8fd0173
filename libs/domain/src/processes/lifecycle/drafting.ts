// What the actions that draft a PRD, a plan or a small fix have in common.
import { Plan, Survey } from '@bloom/contracts';
import { currentNode } from '@bloom/workflow';
import { z } from 'zod';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { mainMemory, rememberedCommands } from '../../records/memory/memory.ts';
import { draftedPlan } from '../../records/plan/state.ts';
import { codeOf, mainBase, mainRepo } from '../../records/project/state.ts';
import { recheckBase } from '../../work/bases/preflight.ts';
import type { Work } from '../../work/history/state.ts';
import { reset } from '../../work/tasks/commands.ts';
import { planProblem } from '../../work/tasks/edits.ts';
import { cancelTask } from '../../work/tasks/endings.ts';
import { allTasks, findTask } from '../../work/tasks/state.ts';
import {
  approverOf,
  type Call,
  channel,
  feedbackOf,
  ownersModel,
  type RuleAction,
} from '../runs/actions.ts';
import { actionOf } from '../runs/runs.ts';

const isAt = ({ run }: Call, action: string) => actionOf(currentNode(run)) === action;

export const briefOf = (state: Work, call: Call) => ({
  model: ownersModel(state),
  memory: mainMemory(state),
  code: codeOf(state, mainRepo(state)),
  idea: channel(call, 'idea', z.string()) ?? '',
  document: state.document,
  survey: channel(call, 'survey', Survey)?.text ?? '',
  conversation: state.conversation.recent,
});

/** A graph may give a channel any first value, and one that an older Bloom checked may not write it at all. */
export const holds = (name: string, schema: z.ZodType) => (_: unknown, call: Call) =>
  channel(call, name, schema) ? null : `No node has written the channel "${name}" yet.`;

/** What was said at the last approval, and since. */
export const wantedOf = ({ conversation }: Work, call: Call) =>
  paragraphs(feedbackOf(call), ...conversation.takenUp);

/**
 * The commands that passed in an earlier project, where the repo has none of its own. They are not
 * guessed again. Only a revision can change them, so that the owner can ask for others.
 */
function commandsThatPassed(state: Work, call: Call): Pick<Plan, 'setup' | 'verify'> {
  const isRevision =
    channel(call, 'plan', Plan) ?? (isAt(call, 'write_fix') && channel(call, 'fix', Plan));
  if (isRevision) return {};
  const [own, { setup, verify }] = [mainRepo(state), rememberedCommands(state)];
  return { ...(setup && !own?.setup && { setup }), ...(verify && !own?.verify && { verify }) };
}

/** Those that the Product Owner is not to propose. */
export function settledCommands(state: Work, call: Call) {
  const { setup, verify } = mainRepo(state) ?? {};
  return { setup, verify, ...commandsThatPassed(state, call) };
}

/** The draft with the commands that will hold. A preflight that ran other commands no longer counts. */
export function takeDraft(recorder: Recorder<Work>, drafted: Plan, call: Call): Plan {
  const { state } = recorder;
  const plan = { ...drafted, ...commandsThatPassed(state, call) };
  const [earlier, base] = [draftedPlan(state), mainBase(state)];
  const isSame = earlier?.setup === plan.setup && earlier?.verify === plan.verify;
  if (base && !isSame) recheckBase(recorder, base);
  return plan;
}

/** The action that makes tasks of the plan in a channel. */
export function publishing(name: string): RuleAction<Work> {
  const planOf = (call: Call) => sure(channel(call, name, Plan), 'plan');
  const tasksOf = (state: Work, call: Call) =>
    planOf(call).tasks.map((task) => ({ ...task, repo: state.repos[0]?.source.name }));
  return {
    node: 'tool',
    needs: [name],
    writes: [],
    allowsReentry: true,
    problem: (state, call) =>
      holds(name, Plan)(state, call) ?? planProblem(state, tasksOf(state, call)),
    run(recorder, call) {
      const { state } = recorder;
      const { summary, milestones, setup, verify } = planOf(call);
      const repo = mainRepo(state)?.name;
      recorder.emit('PlanApproved', { summary, milestones, ...approverOf(state, call.id) });
      if (repo && (setup ?? verify)) recorder.emit('ChecksAdopted', { repo, setup, verify });
      const tasks = tasksOf(state, call);
      // A question after this node may have sent an earlier plan back before its tasks began.
      for (const { spec, startedAt, phase } of allTasks(state)) {
        const isLeftOut = spec.milestone && !tasks.some(({ id }) => id === spec.id);
        if (isLeftOut && phase === 'waiting' && !startedAt)
          cancelTask(recorder, spec.id, { retired: true });
      }
      recorder.emit('TasksPlanned', { tasks });
      for (const { id } of tasks) if (findTask(state, id)?.retired) reset(recorder, id);
    },
  };
}
