// Reads the memory of each of a project's repos, and tells it what the project learns.
import {
  aggregates,
  type Effect,
  entriesOf,
  type Event,
  type Learned,
  type Verification,
} from '@bloom/contracts';
import { emit, type Process, send } from '../../kernel/process.ts';
import { shorten } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { copyOf, memoryOf, rememberedAs } from '../../records/memory/memory.ts';
import { renderPrd } from '../../records/plan/documents.ts';
import { mainBase, mainRepo, type ProjectRepo, repoOf } from '../../records/project/state.ts';
import { findBase } from '../../work/bases/state.ts';
import type { Work } from '../../work/history/state.ts';
import { isSame } from '../../work/settings/changes.ts';
import { findTask, hasOpenTasks, isDelivery } from '../../work/tasks/state.ts';
import type { WithAcceptance } from '../acceptance/state.ts';
import { noteCorrection } from './corrections.ts';

const PRD_CHARACTERS = 1500;

/** A finished project that is older than the memory is left as it is. */
const hasWork = (state: WithAcceptance) =>
  // Later projects find its checks through the memory.
  state.acceptance.proofs.some(({ checks }) => checks.length > 0) ||
  Object.values(state.runs).some((run) => run?.node) ||
  state.conversation.unheard.length > 0 ||
  hasOpenTasks(state);

export const learning = {
  items: ({ repos }) => repos,
  next(state, { source }) {
    const known = rememberedAs(state, source.name);
    if (known && !copyOf(state, known.repo) && hasWork(state))
      return emit('MemoryRequested', known);
  },
  /** Should the request or its answer have been set aside as a dead letter, work would wait for ever. */
  tick(recorder) {
    for (const { repo, name, revision } of recorder.state.memories)
      if (revision === null) recorder.emit('MemoryRequested', { repo, name });
  },
  commands: {
    NoteMemory(recorder, { repo, revision, entries }) {
      const copy = copyOf(recorder.state, repo);
      if (!copy || revision <= (copy.revision ?? -1)) return;
      const added = entries.filter((entry) => !copy.entries.some((had) => isSame(had, entry)));
      const removed = copy.entries
        .map(({ id }) => id)
        .filter((id) => !entries.some((entry) => entry.id === id));
      recorder.emit('MemoryRecalled', { repo, revision, added, removed });
    },
    NoteSuggestion: (recorder, { text }) => notify(recorder, 'progress', text),
  },
  on: noteCorrection,
  effects,
} satisfies Process<WithAcceptance, ProjectRepo>;

function effects(state: Work, { type, data }: Event): Effect | Effect[] | undefined {
  const { id: project } = state;
  const memory = () => aggregates.memory(state.owner);
  switch (type) {
    case 'MemoryRequested':
      // A project that is older than the memory has its PRD to tell of.
      return [send(memory(), 'JoinMemory', { ...data, project }), ...committedPrd(state)];
    case 'ProjectDeleted':
      return send(aggregates.memory(data.owner), 'LeaveMemory', { project });
    case 'LessonLearned':
      return send(memory(), 'Remember', data);
    case 'ChangeLanded':
    case 'ChangeReturned':
      return data.path === state.delivery.prdPath ? committedPrd(state) : undefined;
    case 'TaskDone': {
      const task = findTask(state, data.task);
      if (!task?.reverts) return task && isDelivery(task) ? committedPrd(state) : undefined;
      return state.history.withdrawal
        ? send(memory(), 'ForgetPrd', { project })
        : committedPrd(state);
    }
    case 'BaseChecked':
      return passedCommands(state, data.repo, data.verification);
    case 'ChecksAdopted': {
      const base = mainBase(state);
      return passedCommands(state, data.repo, base && findBase(state, base).verification);
    }
    case 'WorkVerified':
      return passedCommands(state, findTask(state, data.task)?.spec.repo, data.verification);
    case 'WorkReviewed':
      return findingsOf(state, data.task, data.review.findings);
    case 'SpecialistReported':
      return findingsOf(
        state,
        data.task,
        data.result.findings.map(({ text }) => text),
      );
    default:
  }
}

function tell(state: Work, repo: string | undefined, learned: Learned): Effect[] {
  const known = rememberedAs(state, repo);
  return known ? [send(aggregates.memory(state.owner), 'Remember', { ...known, learned })] : [];
}

const sourceIn = ({ id, name }: Work) => ({ description: `The project ${name}`, project: id });

/** Only once it is in the repo, so that the memory holds nothing that deleting the project should remove. */
function committedPrd(state: Work): Effect[] {
  const [{ prd }, { prdPath: path }] = [state.plan, state.delivery];
  if (!prd || !path || state.repos[0]?.feature || state.history.withdrawal) return [];
  const text = shorten(renderPrd(prd), PRD_CHARACTERS);
  const learned = { kind: 'prd', title: prd.title, path, text, source: sourceIn(state) } as const;
  return tell(state, mainRepo(state)?.name, learned);
}

/** Only the owner's own, or those of a plan that was approved: a draft's are a model's guess. */
function passedCommands(state: Work, name: string | undefined, run: Verification | undefined) {
  const [repo, passed] = [repoOf(state, name), run?.passedWith];
  const areThose = (other: { setup?: string; verify?: string } | undefined) =>
    other?.setup === passed?.setup && other?.verify === passed?.verify;
  if (!repo || !passed || !areThose(repo)) return;
  if (areThose(entriesOf(memoryOf(state, name), 'commands')[0])) return;
  const { subfolder } = repo;
  return tell(state, name, { kind: 'commands', ...passed, subfolder, source: sourceIn(state) });
}

function findingsOf(state: Work, task: string, findings: string[]): Effect | undefined {
  const known = rememberedAs(state, findTask(state, task)?.spec.repo);
  if (!known || findings.length === 0) return;
  const found = { ...known, project: state.id, projectName: state.name, task, findings };
  return send(aggregates.memory(state.owner), 'CountFindings', found);
}
