import { Graph } from '@bloom/contracts';
import { type Loaded, startRun } from '@bloom/workflow';
import { jobFor, resultOf } from '../../kernel/jobs.ts';
import type { Process } from '../../kernel/process.ts';
import { refuse, sure } from '../../kernel/recorder.ts';
import { bullets } from '../../kernel/wording.ts';
import { setMember } from '../../records/project/members.ts';
import { findRepo, type ProjectRepo } from '../../records/project/state.ts';
import { startOver } from '../../records/questions/questions.ts';
import { compareAgain, isAboutRedBase, recheckBase } from '../../work/bases/preflight.ts';
import { changeSettings, configure } from '../../work/settings/configuring.ts';
import { changeRun } from '../change-requests/change-requests.ts';
import { decisionRun } from '../decisions/decisions.ts';
import { noteRecords } from '../decisions/records.ts';
import type { WithDecisions } from '../decisions/state.ts';
import { draftRun } from '../drafts/drafts.ts';
import { askAgain, lifecycleRun } from '../lifecycle/lifecycle.ts';
import { loadGraphOf } from '../runs/actions.ts';
import { emitRun } from '../runs/runs.ts';
import bundled from '../lifecycle/lifecycle.json' with { type: 'json' };
import bundledQuick from '../lifecycle/quick.json' with { type: 'json' };

/** Starts a project, opens its repos, and keeps its settings. */
export const setup = {
  items: ({ repos }) => repos.filter(({ location }) => !location),
  next: (_, { source }) => ({
    job: { type: 'OpenRepo', purpose: { kind: 'repo', repo: source.name } },
  }),
  jobs: {
    repo: {
      order: (state, { repo }) => ({
        type: 'OpenRepo',
        input: { source: sure(findRepo(state, repo), 'repo').source },
      }),
      result(recorder, { repo }, job) {
        const { decisions, ...location } = resultOf(job, 'OpenRepo');
        recorder.emit('RepoOpened', { repo, location });
        if (decisions) noteRecords(recorder, repo, decisions);
      },
    },
  },
  commands: {
    StartProject(recorder, { graph: ownGraph, quick, bindings = [], ...project }, actor) {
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
      emitRun(
        recorder,
        { kind: 'lifecycle' },
        startRun(quick ? quickOf(loaded.graph) : loaded.graph, { idea }),
      );
    },
    Configure: configure,
    ChangeSettings: (recorder, { changes, expected }) =>
      changeSettings(recorder, changes, expected),
    SetMember: setMember,
    /** A repo that could not be opened may have been cloned since, and a base that was asked about mended. */
    Resume(recorder) {
      const { paused, repos, questions } = recorder.state;
      for (const { purpose } of questions.open) {
        if (purpose.kind === 'behind') compareAgain(recorder, purpose);
        if (isAboutRedBase(purpose)) recheckBase(recorder, purpose);
      }
      if (paused) recorder.emit('ProjectResumed', {});
      askAgain(recorder);
      for (const { source, location } of repos) {
        const job = { kind: 'repo', repo: source.name } as const;
        if (!location && !jobFor(recorder.state, job)) startOver(recorder, job);
      }
    },
    Pause(recorder) {
      if (!recorder.state.paused) recorder.emit('ProjectPaused', {});
    },
    SetHidden(recorder, data) {
      if (recorder.state.hidden !== data.hidden) recorder.emit('HiddenSet', data);
    },
  },
  effects: ({ createdAt, archived }, { type }) =>
    ['ProjectStarted', 'ProjectResumed', 'ProjectArchived', 'ProjectDeleted'].includes(type)
      ? [{ kind: 'clock', running: createdAt !== null && !archived }]
      : [],
} satisfies Process<WithDecisions, ProjectRepo>;

export const bundledLifecycle: unknown = bundled;

const OTHER_RUNS = {
  change_request: changeRun,
  decision: decisionRun,
  draft: draftRun,
  quick: lifecycleRun,
};

/** The lifecycle of a small fix: the one that the project's own graph gives, or else the bundled one. */
const quickOf = ({ graphs }: Graph) => graphs?.quick ?? Graph.parse(bundledQuick);

/** Checks a lifecycle, and each graph that it gives for another kind of run. */
export function loadLifecycle(json: unknown = bundled): Loaded {
  const loaded = loadGraphOf(lifecycleRun, json);
  if ('problems' in loaded || !loaded.graph.graphs) return loaded;
  const problems: string[] = [];
  const graphs = { ...loaded.graph.graphs };
  for (const name of Object.keys(graphs) as (keyof typeof graphs)[]) {
    const other = loadGraphOf(OTHER_RUNS[name], graphs[name]);
    if ('graph' in other) graphs[name] = other.graph;
    else problems.push(...other.problems.map((problem) => `graphs.${name}: ${problem}`));
  }
  return problems.length > 0 ? { problems } : { graph: { ...loaded.graph, graphs } };
}

/** Every problem of a lifecycle graph. */
export function checkLifecycle(json: unknown): string[] {
  const loaded = loadLifecycle(json);
  return 'problems' in loaded ? loaded.problems : [];
}
