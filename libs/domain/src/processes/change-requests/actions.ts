import { type Revision, Survey } from '@bloom/contracts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { paragraphs } from '../../kernel/wording.ts';
import { tell } from '../../records/conversation/conversation.ts';
import { renderPrd } from '../../records/plan/documents.ts';
import { planProblem } from '../../work/tasks/edits.ts';
import { cancelTask, resetTask } from '../../work/tasks/endings.ts';
import { findTask, statusOf, taskOf } from '../../work/tasks/state.ts';
import { asBinding, onRecord } from '../decisions/binding.ts';
import { seekDecision } from '../decisions/drafting.ts';
import { publishPrd } from '../lifecycle/actions.ts';
import { type Action, approverOf, byJob, channel, ownersModel } from '../runs/actions.ts';
import { stopRun } from '../runs/runs.ts';
import { changesTasks, type Delta, deltaOf, fingerprintOf } from './delta.ts';
import { describeDelta, describeRequirements } from './describe.ts';
import { currentPlan, lineages } from './lineage.ts';
import type { WithProposal } from './state.ts';

export const PROPOSAL = { kind: 'proposal' } as const;

export function endProposal(recorder: Recorder<WithProposal>, text: string): void {
  stopRun(recorder, PROPOSAL);
  if (recorder.state.proposal) recorder.emit('ProposalEnded', { applied: false });
  tell(recorder, 'product-owner', text);
}

const changesPrd = ({ plan }: WithProposal, { prd }: Revision) =>
  !plan.prd || renderPrd(plan.prd) !== renderPrd(prd);

const isOpen = ({ proposal }: WithProposal) => (proposal ? null : 'The change is made already.');

const draftOf = ({ proposal }: WithProposal) => sure(proposal?.draft, 'draft');

export const changeActions: Record<string, Action<WithProposal>> = {
  revise_plan: byJob<WithProposal, 'RevisePlan'>({
    node: 'agent',
    reads: [],
    writes: ['prd', 'plan', 'feedback'],
    job: 'RevisePlan',
    problem: isOpen,
    input(state, call) {
      const { request, draft } = sure(state.proposal, 'proposal');
      const statuses = [...lineages(state)].map(
        ([id, { head }]) => [id, statusOf(state, head)] as const,
      );
      return {
        model: ownersModel(state),
        request,
        survey: channel(call, 'survey', Survey)?.text ?? '',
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
    },
    finish(recorder, revision) {
      recorder.emit('ProposalDrafted', revision);
      return { prd: revision.prd, plan: revision.plan, feedback: '' };
    },
  }),

  compare_plan: {
    node: 'tool',
    reads: ['plan'],
    needs: ['plan'],
    writes: ['change'],
    problem: (state) => (state.proposal?.draft ? null : 'There is no draft to compare.'),
    run(recorder) {
      const { state } = recorder;
      const draft = draftOf(state);
      const delta = deltaOf(state, draft);
      const problem = planProblem(state, [...delta.add, ...delta.update, ...delta.followUps]);
      const fingerprint = fingerprintOf(delta);
      const overtaken =
        (state.proposal?.shown ?? fingerprint) !== fingerprint &&
        'Work has moved on since you read this, so I have worked it out again.';
      if (problem)
        endProposal(recorder, `That change does not fit the plan as it is now. ${problem}`);
      else if (!changesTasks(delta) && !changesPrd(state, draft))
        endProposal(
          recorder,
          paragraphs('That changes nothing in the PRD or the plan.', draft.summary),
        );
      else recorder.emit('ProposalShown', { fingerprint });
      return problem ? {} : { change: paragraphs(describeDelta(state, draft, delta), overtaken) };
    },
  },

  publish_plan: {
    node: 'tool',
    reads: ['change'],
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
};

function apply(recorder: Recorder<WithProposal>, revision: Revision, delta: Delta): void {
  const before = recorder.state;
  const { prd, plan } = revision;
  const approver = approverOf(before, PROPOSAL);
  const news = describeRequirements(before, delta).join('\n');
  const approved = describeDelta(before, revision, delta);
  recorder.emit('ProposalEnded', { applied: true });
  if (changesPrd(before, revision)) publishPrd(recorder, prd, PROPOSAL);
  recorder.emit('PlanApproved', {
    summary: revision.summary,
    milestones: plan.milestones,
    ...approver,
  });

  for (const id of delta.retire) cancelTask(recorder, id, { retired: true });
  const revived = delta.add.filter(({ id }) => findTask(before, id)).map(({ id }) => id);
  for (const id of [...delta.restarts, ...revived]) resetTask(recorder, id);
  const tasks = [...delta.add, ...delta.update, ...delta.followUps];
  if (tasks.length > 0) recorder.emit('TasksPlanned', { tasks });

  const note = (task: string, text: string) =>
    recorder.emit('NoteAdded', {
      task,
      author: 'product-owner',
      text: paragraphs(text, revision.summary, news),
    });
  for (const id of delta.restarts)
    note(id, 'The plan changed while this was under way. Bring the work so far in line.');
  for (const {
    id,
    dependsOn: [earlier],
  } of delta.followUps) {
    const commit = earlier && taskOf(before, earlier).progress.landed.at(-1);
    note(
      id,
      `This changes what ${earlier} built${commit ? `, which was merged as ${commit}` : ''}.`,
    );
  }
  const approval = sure(recorder.state.history.approvals.at(-1), 'approval').id;
  const affected = new Set([...tasks.map(({ id }) => id), ...delta.restarts]);
  seekDecision(recorder, { approval, by: approver.by, approved, tasks: [...affected] });
}
