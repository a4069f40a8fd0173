import { type CommandData, type JobOrder, modelFor } from '@bloom/contracts';
import { clearFailures, type Finished, jobFor, pendingJobs, sure } from '../../kernel/jobs.ts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import { obstacleTo, startJob } from '../starting.ts';
import { mainTarget, type ProjectRecorder, type ProjectState, repoOf } from '../state.ts';
import type { PendingDraft } from './state.ts';

const MAX_DRAFTS_AT_ONCE = 5;

export function requestDraft(
  recorder: ProjectRecorder,
  { draft, ...request }: CommandData<'RequestDraft'>,
): Verdict {
  const { settings, plan } = recorder.state;
  if (!settings.model) {
    return refuse(
      'invalid',
      'The Product Owner needs a model. `bloom doctor` says how to set one up.',
    );
  }
  if (plan.drafts.length >= MAX_DRAFTS_AT_ONCE) {
    return refuse('conflict', `${MAX_DRAFTS_AT_ONCE} drafts are being written. Wait for one.`);
  }
  recorder.emit('DraftRequested', { draft, request });
}

const findDraft = (state: ProjectState, id: string) =>
  sure(
    state.plan.drafts.find((draft) => draft.id === id),
    'such draft',
  );

function repoToSurvey(state: ProjectState, { surveys }: PendingDraft) {
  return state.repos
    .map(({ source }) => repoOf(state, source.name))
    .find((repo) => repo && !surveys.some(({ name }) => name === repo.name));
}

/** Someone is waiting at a terminal, so a draft that cannot be written now fails at once. */
export function advanceDrafts(recorder: ProjectRecorder): void {
  const { state } = recorder;
  if (pendingJobs(state).some(({ type }) => type === 'OpenRepo')) return;
  const provider = modelFor(state.settings, 'product-owner')?.provider;
  for (const draft of state.plan.drafts) {
    const purpose = { kind: 'draft', draft: draft.id } as const;
    if (jobFor(state, purpose)) continue;
    const problem = provider
      ? obstacleTo(state, 'DraftFile', provider)?.text
      : 'There is no model.';
    if (problem) failDraft(recorder, draft.id, problem);
    else if (repoToSurvey(state, draft)) startJob(recorder, { type: 'SurveyRepo', purpose });
    else startJob(recorder, { type: 'DraftFile', purpose, provider });
  }
}

export function failDraft(recorder: ProjectRecorder, draft: string, problem: string): void {
  recorder.emit('DraftFailed', { draft, problem });
  clearFailures(recorder, { kind: 'draft', draft });
}

export function draftOrder(state: ProjectState, id: string, type: JobOrder['type']): JobOrder {
  const draft = findDraft(state, id);
  if (type === 'SurveyRepo') {
    const repo = sure(repoToSurvey(state, draft), 'repo to survey');
    return { type, host: repo.host, input: { repo, branch: mainTarget(repo) } };
  }
  const model = sure(modelFor(state.settings, 'product-owner'), 'model');
  return { type: 'DraftFile', input: { model, ...draft.request, repos: draft.surveys } };
}

export function takeDraftResult(recorder: ProjectRecorder, draft: string, job: Finished): void {
  if (job.type === 'DraftFile') return recorder.emit('DraftWritten', { draft, result: job.result });
  const repo = repoToSurvey(recorder.state, findDraft(recorder.state, draft));
  if (job.type !== 'SurveyRepo' || !repo) return;
  recorder.emit('DraftRepoSurveyed', { draft, repo: repo.name, survey: job.result.text });
}
