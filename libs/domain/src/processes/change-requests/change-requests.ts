import { Graph } from '@bloom/contracts';
import type { Process } from '../../kernel/process.ts';
import { takeWishes } from '../../records/conversation/conversation.ts';
import { mayChangePlan } from '../../records/plan/state.ts';
import { commonActions, ownGraph } from '../runs/actions.ts';
import { pauseIfDeclined } from '../runs/holding.ts';
import { actionOf, conversationWait, type RunKind, runsOf, stopRun } from '../runs/runs.ts';
import { changeActions, endProposal, PROPOSAL } from './actions.ts';
import { withOwnApprovals } from './approvals.ts';
import { evolveProposal, type WithProposal } from './state.ts';
import bundled from './change-request.json' with { type: 'json' };

export const changeRun: RunKind<WithProposal> = {
  actions: { ...commonActions, ...changeActions },
  inputs: [],
  begin(state, { job, question }) {
    const {
      proposal,
      runs: { lifecycle },
    } = state;
    if (!proposal || !lifecycle) return;
    const graph =
      ownGraph(state, 'change_request') ?? withOwnApprovals(Graph.parse(bundled), lifecycle);
    if (job === 'RevisePlan') return { graph, writes: {}, at: 'revise' };
    if (!proposal.drafted) return { graph, writes: {} };
    const change = question?.document;
    const writes = { prd: proposal.draft?.prd, plan: proposal.draft?.plan, change: change ?? null };
    return { graph, writes, at: change ? 'approval' : 'compare' };
  },
  // The delta is worked out only when it can be shown, or it might be out of date by then.
  before: (state, _, node) =>
    actionOf(node) === 'compare_plan' ? conversationWait(state) : undefined,
  ended(recorder, { run }) {
    const why = run.fault ? `The change cannot go on. ${run.fault} ` : '';
    if (recorder.state.proposal ?? why) endProposal(recorder, `${why}The plan stays as it is.`);
    if (run.channels.applied) pauseIfDeclined(recorder, run);
  },
};

const runs = runsOf(changeRun);

/** Once a plan is approved, a wish becomes a proposal. One that comes while that is open is about it. */
export const changeRequests = {
  next(state) {
    const isMade = state.runs.proposal && !state.proposal;
    if (state.conversation.wishes.length === 0 || !mayChangePlan(state) || isMade)
      return runs.next(state, PROPOSAL);
    return (recorder) => {
      stopRun(recorder, PROPOSAL);
      recorder.emit('ProposalRequested', { text: takeWishes(recorder) });
    };
  },
  jobs: {
    proposal: {
      ...runs.jobs,
      failure: (recorder, _, { why }) => endProposal(recorder, `${why} The plan stays as it is.`),
    },
  },
  answers: { proposal: runs.answer },
  on(recorder, { type, data }) {
    const text = type === 'NodeFinished' && data.run === PROPOSAL.kind && data.writes.feedback;
    if (text && typeof text === 'string') recorder.emit('ProposalRequested', { text });
  },
  evolve(state, event, before) {
    state.proposal = evolveProposal(before.proposal, event);
  },
} satisfies Process<WithProposal>;
