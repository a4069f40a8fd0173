import { Plan, Prd } from '@bloom/contracts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { tell } from '../../records/conversation/conversation.ts';
import { renderPrd } from '../../records/plan/documents.ts';
import { mainRepo } from '../../records/project/state.ts';
import { offerPrd } from '../../work/delivery/documents.ts';
import { beginFeature } from '../../work/tasks/features.ts';
import type { Work } from '../../work/history/state.ts';
import type { WithAcceptance } from '../acceptance/state.ts';
import { seekDecision } from '../decisions/decisions.ts';
import {
  type Action,
  approverOf,
  byJob,
  type Call,
  channel,
  feedbackOf,
  type RunId,
} from '../runs/actions.ts';
import { actionOf, goBack, REPORT, TEST_PRODUCT } from '../runs/runs.ts';
import { delegatedRun } from './delegation.ts';
import { briefOf, holds, publishing, settledCommands, takeDraft, wantedOf } from './drafting.ts';
import { progressActions } from './progress.ts';
import { reportToSend } from './report.ts';
import { fixActions } from './small-fix.ts';

const prdNodeOf = ({ run: { path, graph } }: Call) =>
  path.findLast((name) => actionOf(graph.nodes[name]) === 'write_prd');

/** Freezes a revision of the PRD, and has it committed. */
export function publishPrd(recorder: Recorder<Work>, prd: Prd, id: RunId): number {
  const revision = (recorder.state.plan.prd?.revision ?? 0) + 1;
  beginFeature(recorder, mainRepo(recorder.state)?.name);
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
      return { plan: takeDraft(recorder, drafted, call), feedback: '' };
    },
  }),

  publish_plan: publishing('plan'),

  ...fixActions,
  ...progressActions,

  /** The run stays here until acceptance is at rest: see `awaitAcceptance`. */
  [TEST_PRODUCT]: { node: 'agent', writes: [], run() {} },

  [REPORT]: {
    node: 'tool',
    writes: [],
    run: (recorder) =>
      tell(recorder, 'product-owner', reportToSend(recorder.state), { kind: 'report' }),
  },
};
