import {
  type Graph,
  type JobInput,
  type JobResult,
  type JobType,
  modelFor,
  type Repo,
  type Writes,
} from '@bloom/contracts';
import { type Loaded, loadGraph, type Run, type Signature } from '@bloom/workflow';
import { z } from 'zod';
import type { QuestionPurposeOf } from '../../kernel/process.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { codeOf, mainRepo } from '../../records/project/state.ts';
import type { Work } from '../../work/history/state.ts';
import type { RunKind } from './runs.ts';

/** A run is named by the purpose of the questions that it asks. */
export type RunId = QuestionPurposeOf<'lifecycle' | 'proposal' | 'decision' | 'draft'>;

/** Where an action is called. `item` is set at a mapped node. */
export interface Call {
  id: RunId;
  run: Run;
  item?: unknown;
}

export interface ActionSignature<State> extends Signature {
  node: 'agent' | 'tool' | 'mapped';
  /** Why the node cannot run, where no check of the graph could have told. */
  problem?: (state: State, call: Call) => string | null;
}

/** Its effect is a job, whose result resumes the run. */
export interface JobAction<State, T extends JobType = JobType> extends ActionSignature<State> {
  job: T;
  input: (state: State, call: Call) => JobInput<T>;
  finish: (recorder: Recorder<State>, result: JobResult<T>, call: Call) => Writes;
}

/** It is done within the command that reaches it. */
export interface RuleAction<State> extends ActionSignature<State> {
  run: (recorder: Recorder<State>, call: Call) => Writes | void;
  /** The same as a job, for `when` a runtime outside Bloom is to do it. */
  delegated?: { when: (state: State) => boolean; action: JobAction<State> };
}

export type Action<State> = JobAction<State> | RuleAction<State>;

export const byJob = <State, T extends JobType>(
  job: T,
  action: Omit<JobAction<NoInfer<State>, T>, 'job'>,
) => ({ job, ...action }) as unknown as JobAction<State>;

/** A project's own graph may put anything in a channel, so each is read through its schema. */
export const channel = <T>({ run }: Pick<Call, 'run'>, name: string, schema: z.ZodType<T>) =>
  schema.safeParse(run.channels[name]).data ?? null;

export const feedbackOf = (call: Call) => channel(call, 'feedback', z.string()) ?? '';

export const ownersModel = (state: Work) =>
  sure(modelFor(state.settings, 'product-owner'), 'model');

export const approverOf = ({ questions, owner }: Work, { kind }: RunId) => ({
  by: questions.approvedBy[kind] ?? owner,
  automatic: questions.approvedBy[kind] === undefined,
});

export const surveyOf = (state: Work, repo: Repo) => sure(codeOf(state, repo)[0], 'code');

/** The actions that every graph can use. */
export const commonActions: Record<string, Action<Work>> = {
  survey_repo: byJob('SurveyRepo', {
    node: 'tool',
    writes: ['survey'],
    problem: (state) => (mainRepo(state) ? null : 'The project has no repo to read.'),
    input: (state) => surveyOf(state, sure(mainRepo(state), 'repo')),
    finish: (_, survey) => ({ survey }),
  }),
  route: { node: 'tool', writes: [], run() {} },
};

type Known = Pick<RunKind<never>, 'actions' | 'events' | 'inputs'>;

/** Checks a graph against what its kind of run can do. */
export function loadGraphOf({ actions, events = {}, inputs }: Known, json: unknown): Loaded {
  const asks = { approval: { writes: ['approved', 'feedback'] }, open: { writes: ['answers'] } };
  return loadGraph(json, { actions: { ...commonActions, ...actions }, events, asks, inputs });
}

/** The graph that the project's lifecycle gives for another kind of run, if it gives one. */
export const ownGraph = ({ runs }: Work, name: keyof NonNullable<Graph['graphs']>) =>
  runs.lifecycle?.graph.graphs?.[name];
