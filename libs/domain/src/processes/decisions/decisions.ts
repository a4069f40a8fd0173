import {
  type DecisionDraft,
  type EventData,
  Graph,
  modelFor,
  type Rationale,
  slug,
} from '@bloom/contracts';
import { probe, type Process } from '../../kernel/process.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { bullets, code, oneLine, paragraphs } from '../../kernel/wording.ts';
import { obstacleTo } from '../../records/budget/budget.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { draftedPlan } from '../../records/plan/state.ts';
import { mainRepo, openRepos, repoOf } from '../../records/project/state.ts';
import { withdrawQuestion } from '../../records/questions/questions.ts';
import { offerDocument } from '../../work/delivery/documents.ts';
import { roleFor } from '../../work/tasks/engineer.ts';
import { pathsOverlap } from '../../work/tasks/paths.ts';
import { allTasks, dependentsOf, isDeliverable, taskOf } from '../../work/tasks/state.ts';
import { compareStudies, type DesignTask, outcomeOf } from '../design/studies.ts';
import {
  approverOf,
  byJob,
  type Call,
  feedbackOf,
  ownersModel,
  ownGraph,
  surveyOf,
} from '../runs/actions.ts';
import { hasPassed, type RunKind, runsOf, stopRun } from '../runs/runs.ts';
import { describeBuiltOn, onRecord, supersedingMoves } from './binding.ts';
import { moveDecision, noteRecords } from './records.ts';
import { digestOf, evolveDecisions, recordKey, type WithDecisions } from './state.ts';
import bundled from './decision.json' with { type: 'json' };

const DECISION = { kind: 'decision' } as const;

/** Only an approval calls this. Ordinary chat never proposes a decision. */
export function seekDecision(
  recorder: Recorder<WithDecisions>,
  sought: EventData<'DecisionSought'>,
): void {
  const { state } = recorder;
  if (mainRepo(state) && state.settings.model) recorder.emit('DecisionSought', sought);
}

/** The tasks that depend on a design are those that its decision is for. */
function considerDesign(recorder: Recorder<WithDecisions>, task: DesignTask, by: string): void {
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
  const dependents = dependentsOf(state, spec.id);
  const tasks = [task, ...dependents].map((each) => each.spec.id);
  seekDecision(recorder, { approval, by, approved, tasks });
}

const recordsHere = (state: WithDecisions) =>
  onRecord(state).filter(({ repo }) => repo === mainRepo(state)?.name);

/** A failure here holds nothing up. */
function dropDecision(
  recorder: Recorder<WithDecisions>,
  why: EventData<'DecisionDropped'>['why'],
): void {
  stopRun(recorder, DECISION);
  recorder.emit('DecisionDropped', { why });
}

/** Only the first approval that is sought is this run's, and a graph may go on after recording it. */
const needsApproval = (_: unknown, { run }: Call) =>
  hasPassed({ ...run, path: run.path.slice(0, -1) }, 'record_decision')
    ? 'The decision is recorded already.'
    : null;

function takeRationale(recorder: Recorder<WithDecisions>, rationale: Rationale | null): void {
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

const replacedBy = (state: WithDecisions, { supersedes }: DecisionDraft) =>
  recordsHere(state).filter(({ id }) => id !== null && supersedes.includes(id));

const describeReplaced = (state: WithDecisions, draft: DecisionDraft) =>
  replacedBy(state, draft).map(
    ({ id, key, title }) =>
      `It supersedes ${id} (${oneLine(title)}). ${describeBuiltOn(state, key)}`,
  );

function describeDraft(state: WithDecisions, draft: DecisionDraft): string {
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
function motivated(state: WithDecisions, { affects }: DecisionDraft): string[] {
  const { tasks: own } = sure(state.decisions.sought[0], 'approval to weigh');
  const planned = allTasks(state).map(({ spec }) => spec);
  const specs = planned.length > 0 ? planned : (draftedPlan(state)?.tasks ?? []);
  const isAffected = ({ paths, requirements }: (typeof specs)[number]) =>
    pathsOverlap(paths, affects.paths) ||
    requirements.some((id) => affects.requirements.includes(id));
  const ids = specs.filter(isAffected).map(({ id }) => id);
  return ids.filter((id) => own.length === 0 || own.includes(id));
}

/** After a restore, the repo may hold another decision from an approval that had this one's number. */
function originOf({ state, stamp }: Recorder<WithDecisions>, draft: DecisionDraft) {
  const { derivesFrom: from, title } = draft;
  const isTaken = recordsHere(state).some(
    (other) => other.key === recordKey(other.repo, draft) && other.title !== title,
  );
  return from && isTaken ? { ...from, approval: `${from.approval}-${stamp}` } : from;
}

function accept(recorder: Recorder<WithDecisions>, by: string): void {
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
  const text = [`Decision recorded: ${record.title}.`, ...describeReplaced(state, draft)].join(' ');
  notify(recorder, 'milestone', text, { kind: 'decision' });
}

export const decisionRun: RunKind<WithDecisions> = {
  actions: {
    draft_decision: byJob('ProposeDecision', {
      node: 'agent',
      writes: ['decision', 'feedback'],
      problem: needsApproval,
      input(state, call) {
        const { sought, draft: previous } = state.decisions;
        const current = recordsHere(state).filter(({ status }) => status === 'accepted');
        return {
          model: ownersModel(state),
          approved: sure(sought[0], 'approval to weigh').approved,
          conversation: state.conversation.recent,
          requirements: state.plan.prd?.requirements ?? [],
          onRecord: current.flatMap(({ id, title }) => (id ? { id, title } : [])),
          ...(previous && { revise: { previous, feedback: feedbackOf(call) } }),
        };
      },
      finish(recorder, { rationale }) {
        takeRationale(recorder, rationale);
        const { draft } = recorder.state.decisions;
        return { decision: draft && describeDraft(recorder.state, draft), feedback: '' };
      },
    }),
    record_decision: {
      node: 'tool',
      needs: ['decision'],
      writes: [],
      problem: needsApproval,
      run(recorder) {
        accept(recorder, approverOf(recorder.state, DECISION).by);
      },
    },
  },
  inputs: ['automatic'],
  begin(state) {
    const { sought, draft } = state.decisions;
    const [first] = sought;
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
    const { runs, history, decisions } = recorder.state;
    if (runs.proposal) withdrawQuestion(recorder, DECISION);
    if (history.withdrawal && decisions.sought.length > 0) dropDecision(recorder, 'refused');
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
  commands: {
    MoveDecision: moveDecision,
    NoteDecisions(recorder, { repo, known, shelf }) {
      const { state } = recorder;
      if (known === digestOf(state, repo) && repoOf(state, repo))
        noteRecords(recorder, repo, shelf);
    },
  },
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
      const input = { ...surveyOf(state, repo), known: digestOf(state, repo.name) };
      return { type: 'ReadDecisions', host: repo.host, input };
    }),
} satisfies Process<WithDecisions>;
