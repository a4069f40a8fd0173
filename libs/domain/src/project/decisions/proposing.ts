import {
  type DecisionDraft,
  type EventData,
  type JobOrder,
  modelFor,
  Plan,
  type Rationale,
  slug,
} from '@bloom/contracts';
import { cancelJob, clearFailures, jobFor, sure } from '../../kernel/jobs.ts';
import { bullets, code, oneLine, paragraphs } from '../../kernel/wording.ts';
import { notify } from '../conversation/notices.ts';
import { offerDocument } from '../delivery/documents.ts';
import { compareStudies, outcomeOf } from '../design/describe.ts';
import { ask, conversationQuestion } from '../questions/asking.ts';
import type { Reading } from '../questions/reading.ts';
import { obstacleTo, startJob } from '../starting.ts';
import { mainRepo, type ProjectRecorder, type ProjectState } from '../state.ts';
import { pathsOverlap } from '../tasks/paths.ts';
import { allTasks, type Task } from '../tasks/state.ts';
import { isDeliverable } from '../tasks/steps.ts';
import { roleFor } from '../team/people.ts';
import { describeBuiltOn, onRecord, supersedingMoves } from './binding.ts';
import { keyOf } from './state.ts';

const DECISION = { kind: 'decision' } as const;

/** Only an approval calls this. Ordinary chat never proposes a decision. */
export function seekDecision(recorder: ProjectRecorder, sought: EventData<'DecisionSought'>): void {
  const { state } = recorder;
  if (mainRepo(state) && state.settings.model) recorder.emit('DecisionSought', sought);
}

/** The tasks that depend on a design are those that its decision is for. */
export function weighDesign(recorder: ProjectRecorder, task: Task, by: string): void {
  const { state } = recorder;
  const { spec, summary, reviews, design } = task;
  if (roleFor(task) !== 'designer' || spec.repo !== mainRepo(state)?.name) return;
  // Work that comes back is signed off again, and an approval leaves one record.
  const approval = `${isDeliverable(task) ? 'design' : 'merge'}-${spec.id}`;
  const recorded = onRecord(state).some(({ key }) => key === `${state.id}/${approval}`);
  if (recorded || state.decisions.sought.some((each) => each.approval === approval)) return;

  const approved = paragraphs(
    `# Design: ${oneLine(spec.title)}`,
    spec.instructions.trim(),
    '## What the designer handed in',
    design ? compareStudies(design) : summary,
    outcomeOf(task) && `## What was signed off\n\n${outcomeOf(task)}`,
    reviews.at(-1)?.summary,
  );
  const dependents = allTasks(state).filter((other) => other.spec.dependsOn.includes(spec.id));
  const tasks = [task, ...dependents].map((each) => each.spec.id);
  seekDecision(recorder, { approval, by, approved, tasks });
}

const recordsHere = (state: ProjectState) =>
  onRecord(state).filter(({ repo }) => repo === mainRepo(state)?.name);

export function advanceDecisions(recorder: ProjectRecorder): void {
  const { state } = recorder;
  const { sought, draft } = state.decisions;
  if (sought.length === 0 || jobFor(state, DECISION)) return;
  if (!draft) {
    const provider = modelFor(state.settings, 'product-owner')?.provider;
    // A record is never worth a question about the budget.
    if (!provider || obstacleTo(state, 'ProposeDecision', provider))
      return dropDecision(recorder, 'failed');
    return startJob(recorder, { type: 'ProposeDecision', purpose: DECISION, provider });
  }
  if (state.settings.autoApprove && sought[0]?.approval === 'prd-1')
    return accept(recorder, state.owner);
  if (conversationQuestion(state) || state.conversation.unheard.length > 0) return;
  const text = 'Shall I record this decision in the repo? Only a clear yes saves it.';
  const document = describe(state, draft);
  ask(recorder, { type: 'approval', text, document, askedBy: 'product-owner', purpose: DECISION });
}

export function decisionOrder(state: ProjectState): JobOrder {
  const current = recordsHere(state).filter(({ status }) => status === 'accepted');
  const input = {
    model: sure(modelFor(state.settings, 'product-owner'), 'model'),
    approved: sure(state.decisions.sought[0], 'approval to weigh').approved,
    conversation: state.conversation.recent,
    requirements: state.plan.prd?.requirements ?? [],
    onRecord: current.flatMap(({ id, title }) => (id ? { id, title } : [])),
  };
  return { type: 'ProposeDecision', input };
}

export function takeRationale(recorder: ProjectRecorder, rationale: Rationale | null): void {
  const { state, now } = recorder;
  if (!rationale) return dropDecision(recorder, 'none');
  const current = recordsHere(state).filter(
    ({ status }) => status === 'accepted' || status === 'proposed',
  );
  const supersedes = current.flatMap(({ id, status }) =>
    id && status === 'accepted' && rationale.supersedes.includes(id) ? id : [],
  );
  const twin = current.find(({ title }) => slug(title) === slug(rationale.title));
  if (twin && !supersedes.includes(twin.id ?? '')) return dropDecision(recorder, 'duplicate');

  const { approval, by } = sure(state.decisions.sought[0], 'approval to weigh');
  const known = state.plan.prd?.requirements.map(({ id }) => id) ?? [];
  const requirements = known.filter((id) => rationale.affects.requirements.includes(id));
  recorder.emit('DecisionDrafted', {
    draft: {
      ...rationale,
      title: oneLine(rationale.title),
      affects: { ...rationale.affects, requirements },
      supersedes,
      status: 'proposed',
      date: new Date(now).toLocaleDateString('sv', { timeZone: state.settings.timezone }),
      motivates: [],
      derivesFrom: { project: state.id, approval, by },
    },
  });
}

/** A failure here holds nothing up, and is not tried again. */
export function dropDecision(
  recorder: ProjectRecorder,
  why: EventData<'DecisionDropped'>['why'],
): void {
  cancelJob(recorder, DECISION);
  clearFailures(recorder, DECISION);
  recorder.emit('DecisionDropped', { why });
}

export function answerDecision(recorder: ProjectRecorder, { choice }: Reading, by: string): void {
  if (choice === 'yes') accept(recorder, by);
  else dropDecision(recorder, 'refused');
}

const replacedBy = (state: ProjectState, { supersedes }: DecisionDraft) =>
  recordsHere(state).filter(({ id }) => id !== null && supersedes.includes(id));

const describeReplaced = (state: ProjectState, draft: DecisionDraft) =>
  replacedBy(state, draft).map(
    ({ id, key, title }) =>
      `It supersedes ${id} (${oneLine(title)}). ${describeBuiltOn(state, key)}`,
  );

function describe(state: ProjectState, draft: DecisionDraft): string {
  const affected = [...draft.affects.requirements, ...draft.affects.paths.map(code)];
  return paragraphs(
    `# Decision: ${draft.title}`,
    ...(['Context', 'Decision', 'Alternatives', 'Consequences'] as const).map(
      (name) => `**${name}.** ${draft[name.toLowerCase() as Lowercase<typeof name>]}`,
    ),
    bullets([
      ...(affected.length > 0 ? [`It binds work on ${affected.join(', ')}.`] : []),
      ...describeReplaced(state, draft),
    ]),
  );
}

/** The approval's own tasks or, for a PRD, those of the plan or of its draft. */
function motivated(state: ProjectState, { affects }: DecisionDraft): string[] {
  const { tasks: own } = sure(state.decisions.sought[0], 'approval to weigh');
  const planned = allTasks(state).map(({ spec }) => spec);
  const specs =
    planned.length > 0 ? planned : (Plan.safeParse(state.run?.channels.plan).data?.tasks ?? []);
  return specs
    .filter(({ id }) => own.length === 0 || own.includes(id))
    .filter(
      ({ paths, requirements }) =>
        pathsOverlap(paths, affects.paths) ||
        requirements.some((id) => affects.requirements.includes(id)),
    )
    .map(({ id }) => id);
}

/** After a restore, the repo may hold another decision from an approval that had this one's number. */
function originOf({ state, stamp }: ProjectRecorder, draft: DecisionDraft) {
  const { derivesFrom: from, title } = draft;
  const isTaken = recordsHere(state).some(
    (other) => other.key === keyOf(other.repo, draft) && other.title !== title,
  );
  return from && isTaken ? { ...from, approval: `${from.approval}-${stamp}` } : from;
}

function accept(recorder: ProjectRecorder, by: string): void {
  const { state } = recorder;
  const draft = sure(state.decisions.draft, 'draft');
  const repo = sure(mainRepo(state), 'repo');
  const [derivesFrom, motivates] = [originOf(recorder, draft), motivated(state, draft)];
  const record = { ...draft, status: 'accepted', motivates, derivesFrom } as const;
  const moves = supersedingMoves(replacedBy(state, draft));
  recorder.emit('DecisionAccepted', { repo: repo.name, record });
  offerDocument(recorder, repo, {
    content: { kind: 'decision', record, moves },
    subject: `Record a decision: ${record.title}`,
    body: `Accepted by ${by}.`,
    requirements: record.affects.requirements,
  });
  notify(
    recorder,
    'milestone',
    [`Decision recorded: ${record.title}.`, ...describeReplaced(state, draft)].join(' '),
  );
}
