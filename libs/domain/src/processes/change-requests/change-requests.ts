import { Graph, type Revision, Survey } from '@bloom/contracts';
import type { Process } from '../../kernel/process.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { notify, takeWishes, tell } from '../../records/conversation/conversation.ts';
import { mainMemory } from '../../records/memory/memory.ts';
import { renderPrd } from '../../records/plan/documents.ts';
import { codeOf, mainRepo } from '../../records/project/state.ts';
import { mayChangePlan } from '../../work/history/reverts.ts';
import { planProblem } from '../../work/tasks/edits.ts';
import { cancelTask, resetTask } from '../../work/tasks/endings.ts';
import { findTask, statusOf } from '../../work/tasks/state.ts';
import { asBinding, inForce } from '../decisions/binding.ts';
import { seekDecision } from '../decisions/decisions.ts';
import { publishPrd } from '../lifecycle/actions.ts';
import { approverOf, byJob, channel, ownersModel, ownGraph } from '../runs/actions.ts';
import { pauseIfDeclined } from '../runs/holding.ts';
import { actionOf, conversationWait, type RunKind, runsOf, stopRun } from '../runs/runs.ts';
import { withOwnApprovals } from './approvals.ts';
import { changesTasks, type Delta, deltaOf, fingerprintOf } from './delta.ts';
import { describeApplied, describeDelta, describeRequirements } from './describe.ts';
import { currentPlan, lineages } from './lineage.ts';
import { evolveProposal, type WithProposal } from './state.ts';
import bundled from './change-request.json' with { type: 'json' };

const PROPOSAL = { kind: 'proposal' } as const;

function endProposal(recorder: Recorder<WithProposal>, text: string): void {
  stopRun(recorder, PROPOSAL);
  if (recorder.state.proposal) recorder.emit('ProposalEnded', { applied: false });
  tell(recorder, 'product-owner', text);
}

const changesPrd = ({ plan }: WithProposal, { prd }: Revision) =>
  !plan.prd || renderPrd(plan.prd) !== renderPrd(prd);

const isOpen = ({ proposal }: WithProposal) => (proposal ? null : 'The change is made already.');

const draftOf = ({ proposal }: WithProposal) => sure(proposal?.draft, 'draft');

function apply(recorder: Recorder<WithProposal>, revision: Revision, delta: Delta): void {
  const before = recorder.state;
  const { prd, plan, summary } = revision;
  const approver = approverOf(before, PROPOSAL);
  const news = paragraphs(summary, describeRequirements(before, delta).join('\n'));
  const approved = describeDelta(before, revision, delta);
  recorder.emit('ProposalEnded', { applied: true });
  if (changesPrd(before, revision)) publishPrd(recorder, prd, PROPOSAL);
  recorder.emit('PlanApproved', { summary, milestones: plan.milestones, ...approver });

  for (const id of delta.retire) cancelTask(recorder, id, { retired: true });
  const revived = delta.add.filter(({ id }) => findTask(before, id)).map(({ id }) => id);
  for (const id of [...delta.restarts, ...revived]) resetTask(recorder, id);
  const tasks = [...delta.add, ...delta.update, ...delta.followUps];
  if (tasks.length > 0) recorder.emit('TasksPlanned', { tasks });

  notify(recorder, 'milestone', describeApplied(before, delta), { kind: 'plan' });

  const note = (task: string, text: string) =>
    recorder.emit('NoteAdded', { task, author: 'product-owner', text: paragraphs(text, news) });
  for (const id of delta.restarts)
    note(id, 'The plan changed while this was under way. Bring the work so far in line.');
  for (const { id, dependsOn } of delta.followUps) {
    const commit = findTask(before, dependsOn[0])?.progress.landed.at(-1);
    const merged = commit ? `, which was merged as ${commit}` : '';
    note(id, `This changes what ${dependsOn[0]} built${merged}.`);
  }
  const approval = sure(recorder.state.history.approvals.at(-1), 'approval').id;
  const affected = new Set([...tasks.map(({ id }) => id), ...delta.restarts]);
  seekDecision(recorder, { approval, by: approver.by, approved, tasks: [...affected] });
}

export const changeRun: RunKind<WithProposal> = {
  actions: {
    revise_plan: byJob('RevisePlan', {
      node: 'agent',
      writes: ['prd', 'plan', 'feedback'],
      problem: isOpen,
      input(state, call) {
        const { request, draft } = sure(state.proposal, 'proposal');
        const heads = [...lineages(state)];
        return {
          model: ownersModel(state),
          memory: mainMemory(state),
          code: codeOf(state, mainRepo(state)),
          request,
          survey: channel(call, 'survey', Survey)?.text ?? '',
          conversation: state.conversation.recent,
          prd: sure(state.plan.prd, 'PRD'),
          nextRequirement: state.plan.lastRequirement + 1,
          plan: currentPlan(state),
          statuses: Object.fromEntries(
            heads.map(([id, { head }]) => [id, head.revertedBy ? 'reverted' : statusOf(head)]),
          ),
          decisions: inForce(state).map(asBinding),
          previous: draft,
        };
      },
      finish(recorder, revision) {
        recorder.emit('ProposalDrafted', revision);
        return { prd: revision.prd, plan: revision.plan, feedback: '' };
      },
    }),

    compare_plan: {
      node: 'tool',
      needs: ['plan'],
      writes: ['change'],
      problem: (state) => (state.proposal?.draft ? null : 'There is no draft to compare.'),
      run(recorder) {
        const { state } = recorder;
        const draft = draftOf(state);
        const delta = deltaOf(state, draft);
        const problem = planProblem(state, [...delta.add, ...delta.update, ...delta.followUps]);
        const misfit = `That change does not fit the plan as it is now. ${problem}`;
        if (problem) return endProposal(recorder, misfit);
        const nothing = paragraphs('That changes nothing in the PRD or the plan.', draft.summary);
        if (!changesTasks(delta) && !changesPrd(state, draft))
          return endProposal(recorder, nothing);
        const fingerprint = fingerprintOf(delta);
        const overtaken =
          (state.proposal?.shown ?? fingerprint) !== fingerprint &&
          'Work has moved on since you read this, so I have worked it out again.';
        recorder.emit('ProposalShown', { fingerprint });
        return { change: paragraphs(describeDelta(state, draft, delta), overtaken) };
      },
    },

    publish_plan: {
      node: 'tool',
      needs: ['change'],
      writes: ['applied'],
      problem: (state) => (state.proposal?.draft ? null : 'There is no draft to publish.'),
      run(recorder) {
        const { state } = recorder;
        const delta = deltaOf(state, draftOf(state));
        // A yes to another delta than this approves nothing.
        const applied = fingerprintOf(delta) === state.proposal?.shown;
        if (applied) apply(recorder, draftOf(state), delta);
        return { applied };
      },
    },
  },
  inputs: [],
  begin(state, { job, question }) {
    const { proposal } = state;
    const { lifecycle } = state.runs;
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
  prune(recorder) {
    const { history, proposal } = recorder.state;
    if (history.withdrawal && proposal)
      endProposal(recorder, 'The project is being reverted, so the change is dropped.');
  },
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
