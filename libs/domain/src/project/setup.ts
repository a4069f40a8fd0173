import type { Actor, CommandData } from '@bloom/contracts';
import { startRun } from '@bloom/workflow';
import { refuse, type Verdict } from '../decision.ts';
import { forgive } from '../jobs.ts';
import { bullets } from '../wording.ts';
import { loadLifecycle } from './lifecycle/graph.ts';
import { withdrawQuestions } from './questions/asking.ts';
import { startJob } from './starting.ts';
import type { ProjectDecision } from './state.ts';

export function startProject(
  decision: ProjectDecision,
  { graph: ownGraph, bindings = [], ...project }: CommandData<'StartProject'>,
  actor: Actor,
): Verdict {
  if (decision.state.createdAt) return;
  const { idea, settings, planFile } = project;
  decision.emit('ProjectStarted', { ...project, owner: actor.id });
  for (const binding of bindings) decision.emit('GitHubConnected', binding);
  // Importing a plan starts no work: `bloom run` does.
  if (planFile) decision.emit('ProjectPaused', {});
  if (idea === undefined) return;

  if (!settings.model) return refuse('invalid', 'The Product Owner needs a model.');
  const loaded = loadLifecycle(ownGraph);
  if ('problems' in loaded) {
    return refuse('invalid', `The lifecycle graph has problems:\n${bullets(loaded.problems)}`);
  }
  decision.emit('MessagePosted', { author: 'owner', by: actor.id, text: idea });
  decision.emitAll(startRun(loaded.graph, { idea }));
}

export function openAfresh(decision: ProjectDecision, repo: string): void {
  forgive(decision, { kind: 'repo', repo });
  withdrawQuestions(
    decision,
    ({ purpose }) =>
      purpose.kind === 'trouble' && 'repo' in purpose.job && purpose.job.repo === repo,
  );
}

/** A repo that could not be opened may have been cloned since. */
export function resume(decision: ProjectDecision): void {
  const { paused, repos } = decision.state;
  if (paused) decision.emit('ProjectResumed', {});
  for (const { source, location } of repos) if (!location) openAfresh(decision, source.name);
}

export function advanceRepos(decision: ProjectDecision): void {
  for (const { source, location } of decision.state.repos) {
    if (!location)
      startJob(decision, { type: 'OpenRepo', purpose: { kind: 'repo', repo: source.name } });
  }
}
