import type { Actor, CommandData } from '@bloom/contracts';
import { startRun } from '@bloom/workflow';
import { refuse, type Verdict } from '../kernel/refusals.ts';
import { bullets } from '../kernel/wording.ts';
import { doubtBase } from './bases/preflight.ts';
import { compareAgain } from './bases/upstream.ts';
import { loadLifecycle } from './lifecycle/graph.ts';
import { openAfresh } from './settings/configuring.ts';
import { startJob } from './starting.ts';
import type { ProjectRecorder } from './state.ts';

export function startProject(
  recorder: ProjectRecorder,
  { graph: ownGraph, bindings = [], ...project }: CommandData<'StartProject'>,
  actor: Actor,
): Verdict {
  if (recorder.state.createdAt) return;
  const { idea, settings, planFile } = project;
  recorder.emit('ProjectStarted', { ...project, owner: actor.id });
  for (const binding of bindings) recorder.emit('GitHubConnected', binding);
  // Importing a plan starts no work: `bloom run` does.
  if (planFile) recorder.emit('ProjectPaused', {});
  if (idea === undefined) return;

  if (!settings.model) return refuse('invalid', 'The Product Owner needs a model.');
  const loaded = loadLifecycle(ownGraph);
  if ('problems' in loaded) {
    return refuse('invalid', `The lifecycle graph has problems:\n${bullets(loaded.problems)}`);
  }
  recorder.emit('MessagePosted', { author: 'owner', by: actor.id, text: idea });
  recorder.emitAll(startRun(loaded.graph, { idea }));
}

/** A repo that could not be opened may have been cloned since, and a base that was asked about mended. */
export function resume(recorder: ProjectRecorder): void {
  const { paused, repos, questions } = recorder.state;
  for (const { purpose } of questions.open) {
    if (purpose.kind === 'behind') compareAgain(recorder, purpose);
    if (purpose.kind === 'red_base' || purpose.kind === 'base_command')
      doubtBase(recorder, purpose);
  }
  if (paused) recorder.emit('ProjectResumed', {});
  for (const { source, location } of repos) if (!location) openAfresh(recorder, source.name);
}

export function advanceRepos(recorder: ProjectRecorder): void {
  for (const { source, location } of recorder.state.repos) {
    if (!location)
      startJob(recorder, { type: 'OpenRepo', purpose: { kind: 'repo', repo: source.name } });
  }
}
