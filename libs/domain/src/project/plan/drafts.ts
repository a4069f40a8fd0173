import { type CommandData, type JobOrder, modelFor } from '@bloom/contracts';
import { refuse, type Verdict } from '../../decision.ts';
import { type Finished, forgive, jobFor, pendingJobs, sure } from '../../jobs.ts';
import { obstacleTo, startJob } from '../starting.ts';
import { mainTarget, type ProjectDecision, type ProjectState, repoOf } from '../state.ts';
import type { PendingDraft } from './state.ts';

const MAX_DRAFTS_AT_ONCE = 5;

export function requestDraft(
  decision: ProjectDecision,
  { draft, ...request }: CommandData<'RequestDraft'>,
): Verdict {
  const { settings, plan } = decision.state;
  if (!settings.model) {
    return refuse(
      'invalid',
      'The Product Owner needs a model. `bloom doctor` says how to set one up.',
    );
  }
  if (plan.drafts.length >= MAX_DRAFTS_AT_ONCE) {
    return refuse('conflict', `${MAX_DRAFTS_AT_ONCE} drafts are being written. Wait for one.`);
  }
  decision.emit('DraftRequested', { draft, request });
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
export function advanceDrafts(decision: ProjectDecision): void {
  const { state } = decision;
  if (pendingJobs(state).some(({ type }) => type === 'OpenRepo')) return;
  const provider = modelFor(state.settings, 'product-owner')?.provider;
  for (const draft of state.plan.drafts) {
    const purpose = { kind: 'draft', draft: draft.id } as const;
    if (jobFor(state, purpose)) continue;
    const problem = provider
      ? obstacleTo(state, 'DraftFile', provider)?.text
      : 'There is no model.';
    if (problem) failDraft(decision, draft.id, problem);
    else if (repoToSurvey(state, draft)) startJob(decision, { type: 'SurveyRepo', purpose });
    else startJob(decision, { type: 'DraftFile', purpose, provider });
  }
}

export function failDraft(decision: ProjectDecision, draft: string, problem: string): void {
  decision.emit('DraftFailed', { draft, problem });
  forgive(decision, { kind: 'draft', draft });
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

export function takeDraftResult(decision: ProjectDecision, draft: string, job: Finished): void {
  if (job.type === 'DraftFile') return decision.emit('DraftWritten', { draft, result: job.result });
  const repo = repoToSurvey(decision.state, findDraft(decision.state, draft));
  if (job.type !== 'SurveyRepo' || !repo) return;
  decision.emit('DraftRepoSurveyed', { draft, repo: repo.name, survey: job.result.text });
}
