import { Graph, modelFor } from '@bloom/contracts';
import { probe, type Process } from '../../kernel/process.ts';
import { obstacleTo } from '../../records/budget/budget.ts';
import { mainTarget, openRepos } from '../../records/project/state.ts';
import { withdrawQuestion } from '../../records/questions/questions.ts';
import { taskOf } from '../../work/tasks/state.ts';
import { commonActions, ownGraph } from '../runs/actions.ts';
import { hasPassed, type RunKind, runsOf } from '../runs/runs.ts';
import {
  considerDesign,
  DECISION,
  decisionActions,
  describeDraft,
  dropDecision,
} from './drafting.ts';
import { moveDecision, noteDecisions } from './records.ts';
import { evolveDecisions, type WithDecisions } from './state.ts';
import bundled from './decision.json' with { type: 'json' };

export const decisionRun: RunKind<WithDecisions> = {
  actions: { ...commonActions, ...decisionActions },
  inputs: ['automatic'],
  begin(state) {
    const {
      sought: [first],
      draft,
    } = state.decisions;
    if (!first) return;
    const graph = ownGraph(state, 'decision') ?? Graph.parse(bundled);
    const automatic = state.settings.autoApprove && first.approval === 'prd-1';
    if (!draft) return { graph, writes: { automatic } };
    return { graph, writes: { decision: describeDraft(state, draft) }, at: 'approval' };
  },
  before(state, _, { type }) {
    // A change request's own question comes first.
    if (type === 'human' && state.runs.proposal) return { wait: 'Waiting for the change of plan.' };
    const provider = modelFor(state.settings, 'product-owner')?.provider;
    // A record is never worth a question about the budget.
    if (type === 'agent' && (!provider || obstacleTo(state, 'ProposeDecision', provider)))
      return (recorder) => dropDecision(recorder, 'failed');
  },
  ended(recorder, { run }) {
    if (!hasPassed(run, 'record_decision'))
      dropDecision(recorder, run.fault ? 'failed' : 'refused');
  },
};

const runs = runsOf(decisionRun);

/** Each approval is weighed for a decision worth keeping, one at a time. */
export const decisions = {
  prune(recorder) {
    if (recorder.state.runs.proposal) withdrawQuestion(recorder, DECISION);
  },
  next: (state) => runs.next(state, DECISION),
  jobs: {
    decision: {
      ...runs.jobs,
      failure: (recorder) => dropDecision(recorder, 'failed'),
      urgent: true,
    },
  },
  answers: { decision: runs.answer },
  commands: { MoveDecision: moveDecision, NoteDecisions: noteDecisions },
  on(recorder, { type, data }) {
    if (type === 'WorkSignedOff' || type === 'DeliverableSignedOff')
      considerDesign(recorder, taskOf(recorder.state, data.task), data.by);
  },
  evolve: ({ decisions }, ...at) => evolveDecisions(decisions, ...at),
  effects({ id }, { type, data }) {
    if (type === 'ProjectResumed' || (type === 'ChangeLanded' && data.path !== undefined))
      return probe(id);
  },
  probes: (state) =>
    openRepos(state).map((repo) => {
      const known = state.decisions.byRepo.find((read) => read.repo === repo.name)?.digest ?? '';
      const input = { repo, branch: mainTarget(repo), known };
      return { type: 'ReadDecisions', host: repo.host, input };
    }),
} satisfies Process<WithDecisions>;
