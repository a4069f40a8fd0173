import type { Actor, CommandData, ProjectSettings } from '@bloom/contracts';
import { startRun } from '@bloom/workflow';
import { refuse, type Verdict } from '../decision.ts';
import { cancelJob, forgive, pendingJobs } from '../jobs.ts';
import { bullets } from '../wording.ts';
import { loadLifecycle } from './lifecycle/graph.ts';
import { withdrawQuestions } from './questions/asking.ts';
import { startJob } from './starting.ts';
import { findRepo, isSamePlace, type ProjectDecision } from './state.ts';
import { allTasks, isOver } from './tasks/state.ts';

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

const thinkers = ({ model, models, runtime }: ProjectSettings) => [model, models, runtime];

export function configure(decision: ProjectDecision, next: CommandData<'Configure'>): Verdict {
  const { state } = decision;
  if (state.run?.node && !next.settings.model) {
    return refuse('invalid', 'The Product Owner needs a model.');
  }
  const moved = next.repos.filter((source) => {
    const old = findRepo(state, source.name);
    return old && !isSamePlace(old.source, source);
  });
  const rooted = allTasks(state).find(
    (task) =>
      (task.phase === 'active' || (task.workspace && !isOver(task))) &&
      moved.some(({ name }) => name === task.spec.repo),
  );
  if (rooted) {
    const { id, repo } = rooted.spec;
    const advice = `Put it back, or cancel ${id}, or give the new place another name.`;
    return refuse('conflict', `${repo} has moved, but ${id} has work in the old place. ${advice}`);
  }

  const repos = next.repos.map(({ name }) => findRepo(state, name)?.source);
  const { settings, guidance } = state;
  const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
  if (same([settings, repos, guidance], [next.settings, next.repos, next.guidance])) return;

  // What these were asked for may no longer be wanted. Whatever still is, is asked for again.
  for (const { type, purpose, provider } of pendingJobs(state)) {
    const usesModel = provider !== undefined && type !== 'RunTurn';
    const stale =
      (usesModel && !same(thinkers(settings), thinkers(next.settings))) ||
      (type === 'Verify' && !same(repos, next.repos)) ||
      (purpose.kind !== 'task' && moved.length > 0);
    if (stale) cancelJob(decision, purpose);
  }
  for (const { name } of moved) openAfresh(decision, name);
  decision.emit('ProjectConfigured', next);
}

function openAfresh(decision: ProjectDecision, repo: string): void {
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
