// Drafts of plan files, for `bloom refine`, `bloom plan` and `bloom generate`.
import { Draft, type DraftRequest, Graph, modelFor } from '@bloom/contracts';
import { z } from 'zod';
import { pendingJobs } from '../../kernel/jobs.ts';
import type { Process } from '../../kernel/process.ts';
import { type Recorder, refuse, sure } from '../../kernel/recorder.ts';
import { obstacleTo } from '../../records/budget/budget.ts';
import { memoryOf, memoryWait } from '../../records/memory/memory.ts';
import { codeOf, openRepos, repoOf } from '../../records/project/state.ts';
import type { Work } from '../../work/history/state.ts';
import {
  byJob,
  type Call,
  channel,
  feedbackOf,
  ownersModel,
  ownGraph,
  surveyOf,
} from '../runs/actions.ts';
import { type RunKind, runsOf, stopRun } from '../runs/runs.ts';
import bundled from './draft.json' with { type: 'json' };

const MAX_DRAFTS_AT_ONCE = 5;

export interface WithDrafts extends Work {
  /** The requests that are still to be answered. */
  drafts: Record<string, DraftRequest>;
}

const draftOf = ({ id }: Pick<Call, 'id'>) => (id.kind === 'draft' ? id.draft : '');

const Surveys = z.array(z.object({ name: z.string(), survey: z.string() }));

const isOpen = (state: WithDrafts, call: Call) =>
  state.drafts[draftOf(call)] ? null : 'The draft is delivered already.';

export const draftRun: RunKind<WithDrafts> = {
  actions: {
    survey_repos: byJob('SurveyRepo', {
      node: 'mapped',
      over: 'repos',
      writes: ['surveys'],
      problem: (state, { item }) =>
        repoOf(state, String(item)) ? null : 'An item is no open repo.',
      input: (state, { item }) => surveyOf(state, sure(repoOf(state, String(item)), 'repo')),
      finish: (_, { text }, { item }) => ({ surveys: [{ name: item, survey: text }] }),
    }),
    draft_file: byJob('DraftFile', {
      node: 'agent',
      writes: ['draft', 'feedback'],
      problem: isOpen,
      input(state, call) {
        const { conversation, ...request } = sure(state.drafts[draftOf(call)], 'such draft');
        const said = feedbackOf(call) ? [{ author: 'owner', text: feedbackOf(call) } as const] : [];
        const repos = channel(call, 'surveys', Surveys) ?? [];
        const model = ownersModel(state);
        const memory = openRepos(state).flatMap(({ name }) => memoryOf(state, name));
        const code = openRepos(state).flatMap((repo) => codeOf(state, repo));
        return { model, memory, code, ...request, conversation: [...conversation, ...said], repos };
      },
      finish: (_, draft) => ({ draft, feedback: '' }),
    }),
    deliver_draft: {
      node: 'tool',
      needs: ['draft'],
      writes: [],
      problem: (state, call) =>
        channel(call, 'draft', Draft) ? isOpen(state, call) : 'There is no draft.',
      run(recorder, call) {
        const result = Draft.parse(call.run.channels.draft);
        recorder.emit('DraftWritten', { draft: draftOf(call), result });
      },
    },
  },
  inputs: ['repos'],
  begin(state, { job }, id) {
    const isOpening = pendingJobs(state).some(({ type }) => type === 'OpenRepo');
    if (!state.drafts[draftOf({ id })] || (isOpening && !job)) return;
    return {
      graph: ownGraph(state, 'draft') ?? Graph.parse(bundled),
      writes: { repos: openRepos(state).map(({ name }) => name) },
      at: job === 'DraftFile' ? 'write' : undefined,
    };
  },
  /** Someone is waiting at a terminal, so a draft that cannot be written now fails at once. */
  before(state, call, { type }) {
    const provider = modelFor(state.settings, 'product-owner')?.provider;
    const obstacle = type === 'agent' && obstacleTo(state, 'DraftFile', provider);
    if (obstacle) return (recorder) => failDraft(recorder, draftOf(call), obstacle.wait);
    return memoryWait(state);
  },
  show: (_, value) => Draft.safeParse(value).data?.document ?? undefined,
  ended: (recorder, call) =>
    failDraft(recorder, draftOf(call), call.run.fault ?? 'It was not approved.'),
};

const runs = runsOf(draftRun);

export const drafts = {
  items(state) {
    const running = Object.keys(state.runs).flatMap((key) => /^draft:(.*)/s.exec(key)?.[1] ?? []);
    return [...new Set([...Object.keys(state.drafts), ...running])];
  },
  next: (state, draft) => runs.next(state, { kind: 'draft', draft }),
  jobs: {
    draft: {
      ...runs.jobs,
      failure: (recorder, { draft }, { message }) => failDraft(recorder, draft, message),
      urgent: true,
    },
  },
  answers: { draft: runs.answer },
  commands: {
    RequestDraft(recorder, { draft, ...request }) {
      const { settings, drafts } = recorder.state;
      if (!settings.model) {
        const why = 'The Product Owner needs a model. `bloom doctor` says how to set one up.';
        return refuse('invalid', why);
      }
      if (Object.keys(drafts).length >= MAX_DRAFTS_AT_ONCE) {
        return refuse('conflict', `${MAX_DRAFTS_AT_ONCE} drafts are being written. Wait for one.`);
      }
      recorder.emit('DraftRequested', { draft, request });
    },
  },
  evolve({ drafts }, { type, data }) {
    if (type === 'DraftRequested') drafts[data.draft] = data.request;
    if (type === 'DraftWritten' || type === 'DraftFailed') delete drafts[data.draft];
  },
} satisfies Process<WithDrafts, string>;

function failDraft(recorder: Recorder<WithDrafts>, draft: string, problem: string): void {
  stopRun(recorder, { kind: 'draft', draft });
  if (recorder.state.drafts[draft]) recorder.emit('DraftFailed', { draft, problem });
}
