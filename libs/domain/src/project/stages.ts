import {
  asBinding,
  bindingKeys,
  decisionsFor,
  decisionWait,
} from '../processes/decisions/binding.ts';
import { deliverableStages } from '../processes/design/design.ts';
import { deliverableOf, designsFor, type DesignTask } from '../processes/design/studies.ts';
import {
  awaitingAuthor,
  awaitingGitHub,
  issueWait,
  publishing,
} from '../processes/github/stages.ts';
import { deliveryWait, sentBack } from '../processes/features/delivering.ts';
import { featureFirst } from '../processes/features/features.ts';
import { reportForReviewers } from '../processes/lifecycle/report.ts';
import { isDelivery } from '../work/tasks/state.ts';
import type { GitHubTask } from '../processes/github/state.ts';
import { approvalStage, approvalWait } from '../processes/runs/holding.ts';
import {
  askingSpecialists,
  awaitingSpecialists,
  describeFindings,
} from '../processes/specialists/specialists.ts';
import { memoryWait } from '../records/memory/memory.ts';
import { conflictWait, landingInOrder, resolvingInOrder } from '../work/stages/conflicts.ts';
import { checkpoint, declaredDone, merging, signingOff } from '../work/stages/merging.ts';
import { reviewing } from '../work/stages/reviewing.ts';
import type { TaskContext } from '../work/stages/stage.ts';
import { tasksWith } from '../work/stages/tasks.ts';
import { gate, ignoredFiles, parked, verifying } from '../work/stages/verifying.ts';
import { importing, working } from '../work/stages/working.ts';
import type { ProjectState } from './state.ts';

export const contextOf = (state: ProjectState, task: DesignTask): TaskContext => ({
  decisions: decisionsFor(state, task).map(asBinding),
  designs: designsFor(state, task),
  deliverable: deliverableOf(task),
  report: isDelivery(task) ? reportForReviewers(state) : undefined,
});

/** The process for tasks, with the stages that other processes add. */
export const tasks = tasksWith<GitHubTask, ProjectState>({
  contextOf,
  startRules: [
    featureFirst,
    deliveryWait,
    memoryWait,
    approvalWait,
    issueWait,
    decisionWait,
    conflictWait,
  ],
  stages: [
    sentBack,
    ...deliverableStages,
    checkpoint,
    importing,
    awaitingAuthor,
    resolvingInOrder,
    working,
    gate,
    parked,
    declaredDone,
    verifying,
    ignoredFiles,
    publishing,
    askingSpecialists,
    reviewing,
    awaitingSpecialists,
    awaitingGitHub,
    signingOff<GitHubTask>(describeFindings),
    approvalStage,
    landingInOrder,
    merging<ProjectState>(bindingKeys),
  ],
});
