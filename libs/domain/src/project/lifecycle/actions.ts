import { Milestone, modelFor, Plan, Prd, Survey, type Writes } from '@bloom/contracts';
import type { Signature } from '@bloom/workflow';
import { z } from 'zod';
import { sure } from '../../kernel/jobs.ts';
import { doubtBase, mainBase } from '../bases/preflight.ts';
import { notify } from '../conversation/notices.ts';
import { seekDecision } from '../decisions/proposing.ts';
import { offerPrd } from '../delivery/documents.ts';
import { renderPrd } from '../plan/documents.ts';
import { planProblem } from '../plan/edits.ts';
import { mainRepo, mainTarget, type ProjectRecorder, type ProjectState } from '../state.ts';
import { allTasks, isOver, statusOf } from '../tasks/state.ts';
import { finalReport, isSettled, milestonesJustFinished } from '../views/progress.ts';
import { type Action, byJob, type Common } from './action.ts';

/** A project's own graph may put anything in a channel, so each is read through its schema. */
const channel = <T>(state: ProjectState, name: string, schema: z.ZodType<T>) =>
  schema.safeParse(state.run?.channels[name]).data ?? null;

const needs = (name: string, schema: z.ZodType) => (state: ProjectState) =>
  channel(state, name, schema) ? null : `No node has written the channel "${name}" yet.`;

const modelOf = (state: ProjectState) => sure(modelFor(state.settings, 'product-owner'), 'model');

const briefOf = (state: ProjectState) => ({
  model: modelOf(state),
  idea: channel(state, 'idea', z.string()) ?? '',
  document: state.document,
  survey: channel(state, 'survey', Survey)?.text ?? '',
  conversation: state.conversation.recent,
});

const feedbackOf = (state: ProjectState) => channel(state, 'feedback', z.string()) ?? '';

const approverOf = ({ questions: { approver }, owner }: ProjectState) => ({
  by: approver ?? owner,
  automatic: approver === null,
});

function plannedTasks(state: ProjectState) {
  const repo = state.repos[0]?.source.name;
  return sure(channel(state, 'plan', Plan), 'plan').tasks.map((task) => ({ ...task, repo }));
}

const TRACKING: Common = {
  node: 'tool',
  reads: [],
  writes: ['finished', 'settled'],
  sideEffects: 'none',
};

function progressFacts(state: ProjectState) {
  const open = allTasks(state).filter((task) => !isOver(task));
  const milestones = state.plan.milestones
    .filter(({ finished }) => !finished)
    .map(({ id, title }) => ({
      id,
      title,
      openTasks: open.filter(({ spec }) => spec.milestone === id).length,
    }));
  return { milestones, workLeft: !isSettled(state) };
}

function recordProgress(
  recorder: ProjectRecorder,
  finished: Milestone[],
  maySettle: boolean,
): Writes {
  for (const { id } of finished) recorder.emit('MilestoneFinished', { milestone: id });
  const { state } = recorder;
  // A run that settled with a milestone left over would never review it.
  const settled = maySettle && isSettled(state) && milestonesJustFinished(state).length === 0;
  return { finished, settled };
}

/** What the nodes of a lifecycle graph can do. A new action is one more entry here. */
export const actions: Record<string, Action> = {
  survey_repo: byJob({
    node: 'tool',
    reads: [],
    writes: ['survey'],
    job: 'SurveyRepo',
    problem: (state) => (mainRepo(state) ? null : 'The project has no repo to read.'),
    input(state) {
      const repo = sure(mainRepo(state), 'repo');
      return { repo, branch: mainTarget(repo) };
    },
    finish: (_, survey) => ({ survey }),
  }),

  clarify: byJob({
    node: 'agent',
    reads: ['idea'],
    writes: ['questions', 'rounds'],
    job: 'Clarify',
    input: (state) => ({ ...briefOf(state), mayAsk: !state.settings.autoApprove }),
    finish: ({ state }, { questions }) => ({
      questions: state.settings.autoApprove ? [] : questions,
      rounds: 1,
    }),
  }),

  write_prd: byJob({
    node: 'agent',
    reads: ['idea'],
    writes: ['prd', 'feedback'],
    sideEffects: 'run_state',
    job: 'WritePrd',
    input: (state, _, run) => ({
      ...briefOf(state),
      run,
      previous: channel(state, 'prd', Prd),
      feedback: feedbackOf(state),
    }),
    finish: (_, { prd }) => ({ prd, feedback: '' }),
  }),

  publish_prd: {
    node: 'tool',
    reads: ['prd'],
    writes: [],
    problem: needs('prd', Prd),
    run(recorder) {
      const prd = sure(channel(recorder.state, 'prd', Prd), 'PRD');
      const revision = (recorder.state.plan.prd?.revision ?? 0) + 1;
      const { by, automatic } = approverOf(recorder.state);
      recorder.emit('PrdApproved', { revision, prd, by, automatic });
      offerPrd(recorder);
      seekDecision(recorder, {
        approval: `prd-${revision}`,
        by,
        approved: renderPrd(prd),
        tasks: [],
      });
      return {};
    },
  },

  write_plan: byJob({
    node: 'agent',
    reads: ['prd'],
    writes: ['plan', 'feedback'],
    job: 'WritePlan',
    problem: needs('prd', Prd),
    input: (state) => ({
      ...briefOf(state),
      prd: sure(channel(state, 'prd', Prd), 'PRD'),
      previous: channel(state, 'plan', Plan),
      feedback: feedbackOf(state),
      configured: { setup: mainRepo(state)?.setup, verify: mainRepo(state)?.verify },
    }),
    finish(recorder, { plan }) {
      const [earlier, base] = [channel(recorder.state, 'plan', Plan), mainBase(recorder.state)];
      const isSame = earlier?.setup === plan.setup && earlier?.verify === plan.verify;
      if (base && !isSame) doubtBase(recorder, base);
      return { plan, feedback: '' };
    },
  }),

  publish_plan: {
    node: 'tool',
    reads: ['plan'],
    writes: [],
    problem: (state) => needs('plan', Plan)(state) ?? planProblem(state, plannedTasks(state)),
    run(recorder) {
      const { state } = recorder;
      const { summary, milestones, setup, verify } = sure(channel(state, 'plan', Plan), 'plan');
      const repo = mainRepo(state)?.name;
      recorder.emit('PlanApproved', { summary, milestones, ...approverOf(state) });
      if (repo && (setup ?? verify)) recorder.emit('ChecksAdopted', { repo, setup, verify });
      recorder.emit('TasksPlanned', { tasks: plannedTasks(state) });
      return {};
    },
  },

  track_progress: {
    ...TRACKING,
    run: (recorder) => recordProgress(recorder, milestonesJustFinished(recorder.state), true),
    delegated: byJob({
      ...TRACKING,
      job: 'TrackProgress',
      input: (state, _, run) => ({ run: sure(run, 'node run'), ...progressFacts(state) }),
      // The reply is a claim about an earlier state, so only what still holds is taken.
      finish(recorder, { finished, settled }) {
        const confirmed = milestonesJustFinished(recorder.state).filter(({ id }) =>
          finished.includes(id),
        );
        return recordProgress(recorder, confirmed, settled);
      },
    }),
  },

  review_milestone: byJob({
    node: 'mapped',
    reads: [],
    writes: ['summaries'],
    job: 'ReviewMilestone',
    problem: (_, item) => (Milestone.safeParse(item).success ? null : 'An item is no milestone.'),
    input(state, item) {
      const milestone = Milestone.parse(item);
      const tasks = allTasks(state)
        .filter(({ spec }) => spec.milestone === milestone.id)
        .map((task) => ({
          title: task.spec.title,
          status: statusOf(state, task),
          summary: task.reviews.at(-1)?.summary ?? task.summary,
        }));
      return { model: modelOf(state), milestone, tasks };
    },
    finish(recorder, { summary }, item) {
      const { title } = Milestone.parse(item);
      notify(recorder, 'milestone', `Milestone finished: ${title}.`);
      return { summaries: [`**${title}.** ${summary}`] };
    },
  }),

  report: {
    node: 'tool',
    reads: [],
    writes: [],
    run(recorder) {
      const { state } = recorder;
      const text = finalReport(state, channel(state, 'summaries', z.array(z.string())) ?? []);
      recorder.emit('MessagePosted', { author: 'product-owner', text });
      return {};
    },
  },
};

/** What an `event_wait` node can wait for. Each is a condition, so that none is missed while busy. */
export const awaitables: Record<string, Signature & { holds(state: ProjectState): boolean }> = {
  progress: {
    reads: [],
    writes: [],
    holds: (state) => milestonesJustFinished(state).length > 0 || isSettled(state),
  },
};
