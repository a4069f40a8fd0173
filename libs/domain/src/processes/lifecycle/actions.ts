import { Plan, Prd, Survey } from '@bloom/contracts';
import { z } from 'zod';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { tell } from '../../records/conversation/conversation.ts';
import { mainMemory, rememberedCommands } from '../../records/memory/memory.ts';
import { renderPrd } from '../../records/plan/documents.ts';
import { codeOf, mainBase, mainRepo } from '../../records/project/state.ts';
import { recheckBase } from '../../work/bases/preflight.ts';
import { offerPrd } from '../../work/delivery/documents.ts';
import type { Work } from '../../work/history/state.ts';
import { reset } from '../../work/tasks/commands.ts';
import { planProblem } from '../../work/tasks/edits.ts';
import { cancelTask } from '../../work/tasks/endings.ts';
import { allTasks, findTask } from '../../work/tasks/state.ts';
import type { WithAcceptance } from '../acceptance/state.ts';
import { seekDecision } from '../decisions/decisions.ts';
import {
  type Action,
  approverOf,
  byJob,
  type Call,
  channel,
  feedbackOf,
  ownersModel,
  type RunId,
} from '../runs/actions.ts';
import { actionOf, goBack, TEST_PRODUCT } from '../runs/runs.ts';
import { delegatedRun } from './delegation.ts';
import { progressActions } from './progress.ts';
import { reportOf } from './report.ts';

const briefOf = (state: Work, call: Call) => ({
  model: ownersModel(state),
  memory: mainMemory(state),
  code: codeOf(mainRepo(state)),
  idea: channel(call, 'idea', z.string()) ?? '',
  document: state.document,
  survey: channel(call, 'survey', Survey)?.text ?? '',
  conversation: state.conversation.recent,
});

/** A graph may give a channel any first value, and one that an older Bloom checked may not write it at all. */
const holds = (name: string, schema: z.ZodType) => (_: unknown, call: Call) =>
  channel(call, name, schema) ? null : `No node has written the channel "${name}" yet.`;

/** What was said at the last approval, and since. */
const wantedOf = ({ conversation }: Work, call: Call) =>
  paragraphs(feedbackOf(call), ...conversation.takenUp);

const prdNodeOf = ({ run: { path, graph } }: Call) =>
  path.findLast((name) => actionOf(graph.nodes[name]) === 'write_prd');

/**
 * The commands that passed in an earlier project, where the repo has none of its own. They are not
 * guessed again. Only a revision can change them, so that the owner can ask for others.
 */
function commandsThatPassed(state: Work, call: Call): Pick<Plan, 'setup' | 'verify'> {
  if (channel(call, 'plan', Plan)) return {};
  const [own, { setup, verify }] = [mainRepo(state), rememberedCommands(state)];
  return { ...(setup && !own?.setup && { setup }), ...(verify && !own?.verify && { verify }) };
}

/** Those that the Product Owner is not to propose. */
function settledCommands(state: Work, call: Call) {
  const { setup, verify } = mainRepo(state) ?? {};
  return { setup, verify, ...commandsThatPassed(state, call) };
}

function plannedTasks(state: Work, call: Call) {
  const repo = state.repos[0]?.source.name;
  return sure(channel(call, 'plan', Plan), 'plan').tasks.map((task) => ({ ...task, repo }));
}

/** Freezes a revision of the PRD, and has it committed. */
export function publishPrd(recorder: Recorder<Work>, prd: Prd, id: RunId): number {
  const revision = (recorder.state.plan.prd?.revision ?? 0) + 1;
  recorder.emit('PrdApproved', { revision, prd, ...approverOf(recorder.state, id) });
  offerPrd(recorder);
  return revision;
}

/** What the nodes of a lifecycle graph can do. A new action is one more entry here. */
export const lifecycleActions: Record<string, Action<WithAcceptance>> = {
  clarify: byJob('Clarify', {
    node: 'agent',
    reads: ['idea'],
    writes: ['questions', 'rounds'],
    input: (state, call) => ({ ...briefOf(state, call), mayAsk: !state.settings.autoApprove }),
    finish: ({ state }, { questions }) => ({
      questions: state.settings.autoApprove ? [] : questions,
      rounds: 1,
    }),
  }),

  write_prd: byJob('WritePrd', {
    node: 'agent',
    reads: ['idea'],
    writes: ['prd', 'feedback'],
    input: (state, call) => ({
      ...briefOf(state, call),
      run: delegatedRun(state),
      previous: channel(call, 'prd', Prd),
      feedback: feedbackOf(call),
    }),
    finish: (_, { prd }) => ({ prd, feedback: '' }),
  }),

  publish_prd: {
    node: 'tool',
    needs: ['prd'],
    writes: [],
    problem: holds('prd', Prd),
    run(recorder, call) {
      const prd = sure(channel(call, 'prd', Prd), 'PRD');
      const { by } = approverOf(recorder.state, call.id);
      const approval = `prd-${publishPrd(recorder, prd, call.id)}`;
      seekDecision(recorder, { approval, by, approved: renderPrd(prd), tasks: [] });
    },
  },

  write_plan: byJob('WritePlan', {
    node: 'agent',
    needs: ['prd'],
    writes: ['plan', 'feedback'],
    problem: holds('prd', Prd),
    input: (state, call) => ({
      ...briefOf(state, call),
      prd: sure(channel(call, 'prd', Prd), 'PRD'),
      previous: channel(call, 'plan', Plan),
      feedback: wantedOf(state, call),
      mayChangePrd: prdNodeOf(call) !== undefined,
      configured: settledCommands(state, call),
    }),
    finish(recorder, { plan: drafted }, call) {
      if (!drafted) {
        goBack(recorder, call, sure(prdNodeOf(call), 'such node'), {
          feedback: wantedOf(recorder.state, call),
        });
        return {};
      }
      const plan = { ...drafted, ...commandsThatPassed(recorder.state, call) };
      const [earlier, base] = [channel(call, 'plan', Plan), mainBase(recorder.state)];
      const isSame = earlier?.setup === plan.setup && earlier?.verify === plan.verify;
      if (base && !isSame) recheckBase(recorder, base);
      return { plan, feedback: '' };
    },
  }),

  publish_plan: {
    node: 'tool',
    needs: ['plan'],
    writes: [],
    allowsReentry: true,
    problem: (state, call) =>
      holds('plan', Plan)(state, call) ?? planProblem(state, plannedTasks(state, call)),
    run(recorder, call) {
      const { state } = recorder;
      const { summary, milestones, setup, verify } = sure(channel(call, 'plan', Plan), 'plan');
      const repo = mainRepo(state)?.name;
      recorder.emit('PlanApproved', { summary, milestones, ...approverOf(state, call.id) });
      if (repo && (setup ?? verify)) recorder.emit('ChecksAdopted', { repo, setup, verify });
      const tasks = plannedTasks(state, call);
      // A question after this node may have sent an earlier plan back before its tasks began.
      for (const { spec, startedAt, phase } of allTasks(state)) {
        const isLeftOut = spec.milestone && !tasks.some(({ id }) => id === spec.id);
        if (isLeftOut && phase === 'waiting' && !startedAt)
          cancelTask(recorder, spec.id, { retired: true });
      }
      recorder.emit('TasksPlanned', { tasks });
      for (const { id } of tasks) if (findTask(state, id)?.retired) reset(recorder, id);
    },
  },

  ...progressActions,

  /** The run stays here until acceptance is at rest: see `awaitAcceptance`. */
  [TEST_PRODUCT]: { node: 'agent', writes: [], run() {} },

  report: {
    node: 'tool',
    writes: [],
    run: (recorder) => tell(recorder, 'product-owner', reportOf(recorder.state).text),
  },
};
