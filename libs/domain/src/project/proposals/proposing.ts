import { type JobOrder, type JobType, modelFor, type Revision } from '@bloom/contracts';
import { cancelJob, clearFailures, type Finished, jobFor, sure } from '../../kernel/jobs.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { asBinding, onRecord } from '../decisions/binding.ts';
import { seekDecision } from '../decisions/proposing.ts';
import { offerPrd } from '../delivery/documents.ts';
import { renderPrd } from '../plan/documents.ts';
import { planProblem } from '../plan/edits.ts';
import { ask, conversationQuestion, withdrawQuestions } from '../questions/asking.ts';
import type { Reading } from '../questions/reading.ts';
import { startJob } from '../starting.ts';
import { mainRepo, mainTarget, type ProjectRecorder, type ProjectState } from '../state.ts';
import { cancelTask, resetTask } from '../tasks/endings.ts';
import { findTask, statusOf, taskOf } from '../tasks/state.ts';
import { changesTasks, type Delta, deltaOf, fingerprintOf } from './delta.ts';
import { describeDelta, describeRequirements } from './describe.ts';
import { currentPlan, lineages } from './lineage.ts';

const PROPOSAL = { kind: 'proposal' } as const;

export const mayChangePlan = ({ plan }: ProjectState) => plan.approved && plan.prd !== null;

/** A request that comes while a proposal is open is about that proposal. */
export function requestProposal(recorder: ProjectRecorder, text: string): void {
  cancelJob(recorder, PROPOSAL);
  withdrawQuestions(recorder, ({ purpose }) => purpose.kind === 'proposal');
  recorder.emit('ProposalRequested', { text });
}

export function endProposal(recorder: ProjectRecorder, text: string): void {
  clearFailures(recorder, PROPOSAL);
  recorder.emit('ProposalEnded', { applied: false });
  recorder.emit('MessagePosted', { author: 'product-owner', text });
}

const changesPrd = ({ plan }: ProjectState, { prd }: Revision) =>
  !plan.prd || renderPrd(plan.prd) !== renderPrd(prd);

export function advanceProposal(recorder: ProjectRecorder): void {
  const { state } = recorder;
  const { proposal } = state;
  if (!proposal || jobFor(state, PROPOSAL)) return;
  if (proposal.survey === null)
    return startJob(recorder, { type: 'SurveyRepo', purpose: PROPOSAL });
  if (!proposal.drafted || !proposal.draft) {
    const provider = modelFor(state.settings, 'product-owner')?.provider;
    if (!provider)
      return endProposal(recorder, 'A change of plan needs a model, and there is none.');
    return startJob(recorder, { type: 'RevisePlan', purpose: PROPOSAL, provider });
  }
  if (conversationQuestion(state)) return;

  const delta = deltaOf(state, proposal.draft);
  const problem = planProblem(state, [...delta.add, ...delta.update, ...delta.followUps]);
  if (problem)
    return endProposal(recorder, `That change does not fit the plan as it is now. ${problem}`);
  if (!changesTasks(delta) && !changesPrd(state, proposal.draft)) {
    return endProposal(
      recorder,
      paragraphs('That changes nothing in the PRD or the plan.', proposal.draft.summary),
    );
  }
  const overtaken =
    proposal.shown !== null &&
    'Work has moved on since you read this, so I have worked it out again.';
  recorder.emit('ProposalShown', { fingerprint: fingerprintOf(delta) });
  ask(recorder, {
    type: 'approval',
    text: paragraphs(
      overtaken,
      'Do you approve this change? If not, say what to change, or "no" to drop it.',
    ),
    document: describeDelta(state, proposal.draft, delta),
    askedBy: 'product-owner',
    purpose: PROPOSAL,
  });
}

export function proposalOrder(state: ProjectState, type: JobType): JobOrder {
  if (type === 'SurveyRepo') {
    const repo = sure(mainRepo(state), 'repo');
    return { type, host: repo.host, input: { repo, branch: mainTarget(repo) } };
  }
  const { request, survey, draft } = sure(state.proposal, 'proposal');
  const statuses = [...lineages(state)].map(
    ([id, { head }]) => [id, statusOf(state, head)] as const,
  );
  const input = {
    model: sure(modelFor(state.settings, 'product-owner'), 'model'),
    request,
    survey: survey ?? '',
    conversation: state.conversation.recent,
    prd: sure(state.plan.prd, 'PRD'),
    nextRequirement: state.plan.lastRequirement + 1,
    plan: currentPlan(state),
    statuses: Object.fromEntries(statuses),
    decisions: onRecord(state)
      .filter(({ status }) => status === 'accepted')
      .map(asBinding),
    previous: draft,
  };
  return { type: 'RevisePlan', input };
}

export function takeProposalResult(recorder: ProjectRecorder, job: Finished): void {
  if (job.type === 'SurveyRepo') recorder.emit('ProposalSurveyed', { survey: job.result.text });
  if (job.type === 'RevisePlan') recorder.emit('ProposalDrafted', job.result);
}

export function answerProposal(recorder: ProjectRecorder, { choice, detail }: Reading, by: string) {
  const { draft, shown } = sure(recorder.state.proposal, 'proposal');
  if (choice !== 'yes') {
    return detail
      ? requestProposal(recorder, detail)
      : endProposal(recorder, 'The plan stays as it is.');
  }
  const revision = sure(draft, 'draft');
  const delta = deltaOf(recorder.state, revision);
  // A yes to another delta than this approves nothing, and the standing rule asks again.
  if (fingerprintOf(delta) === shown) apply(recorder, revision, delta, by);
}

function apply(recorder: ProjectRecorder, revision: Revision, delta: Delta, by: string): void {
  const before = recorder.state;
  const { prd, plan } = revision;
  const approver = { by, automatic: false };
  const news = describeRequirements(before, delta).join('\n');
  const approved = describeDelta(before, revision, delta);
  recorder.emit('ProposalEnded', { applied: true });
  if (changesPrd(before, revision)) {
    recorder.emit('PrdApproved', {
      revision: (before.plan.prd?.revision ?? 0) + 1,
      prd,
      ...approver,
    });
    offerPrd(recorder);
  }
  recorder.emit('PlanApproved', {
    summary: revision.summary,
    milestones: plan.milestones,
    ...approver,
  });

  for (const id of delta.retire) cancelTask(recorder, id);
  const revived = delta.add.filter(({ id }) => findTask(before, id)).map(({ id }) => id);
  for (const id of [...delta.restarts, ...revived]) resetTask(recorder, id);
  const tasks = [...delta.add, ...delta.update, ...delta.followUps];
  if (tasks.length > 0) recorder.emit('TasksPlanned', { tasks });

  const tell = (task: string, text: string) =>
    recorder.emit('NoteAdded', {
      task,
      author: 'product-owner',
      text: paragraphs(text, revision.summary, news),
    });
  for (const id of delta.restarts)
    tell(id, 'The plan changed while this was under way. Bring the work so far in line.');
  for (const {
    id,
    dependsOn: [earlier],
  } of delta.followUps) {
    const commit = earlier && taskOf(before, earlier).progress.landed.at(-1);
    tell(
      id,
      `This changes what ${earlier} built${commit ? `, which was merged as ${commit}` : ''}.`,
    );
  }
  const approval = sure(recorder.state.history.approvals.at(-1), 'approval').id;
  const affected = new Set([...tasks.map(({ id }) => id), ...delta.restarts]);
  seekDecision(recorder, { approval, by, approved, tasks: [...affected] });
}
