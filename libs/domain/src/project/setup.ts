import type { Actor, CommandData } from '@bloom/contracts';
import { startRun } from '@bloom/workflow';
import { refuse, type Verdict } from '../decision.ts';
import { bullets } from '../wording.ts';
import { doubtBase } from './bases/preflight.ts';
import { compareAgain } from './bases/upstream.ts';
import { loadLifecycle } from './lifecycle/graph.ts';
import { openAfresh } from './settings/configuring.ts';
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

/** A repo that could not be opened may have been cloned since, and a base that was asked about mended. */
export function resume(decision: ProjectDecision): void {
  const { paused, repos, questions } = decision.state;
  for (const { purpose } of questions.open) {
    if (purpose.kind === 'behind') compareAgain(decision, purpose);
    if (purpose.kind === 'red_base' || purpose.kind === 'base_command')
      doubtBase(decision, purpose);
  }
  if (paused) decision.emit('ProjectResumed', {});
  for (const { source, location } of repos) if (!location) openAfresh(decision, source.name);
}

export function advanceRepos(decision: ProjectDecision): void {
  for (const { source, location } of decision.state.repos) {
    if (!location)
      startJob(decision, { type: 'OpenRepo', purpose: { kind: 'repo', repo: source.name } });
  }
}
