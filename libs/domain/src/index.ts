import type { Decider } from '@bloom/contracts';
import { account } from './account/account.ts';
import { binding } from './binding/binding.ts';
import { chat } from './chat/chat.ts';
import { decide as decideQueue } from './merge-queue/decide.ts';
import { effects as queueEffects } from './merge-queue/effects.ts';
import * as queueState from './merge-queue/state.ts';
import { decide } from './project/decide.ts';
import { effects } from './project/effects.ts';
import { probes } from './project/probes.ts';
import { evolve, initialState, type ProjectState } from './project/state.ts';

export { type ChatState, hasJoined, whyFixed } from './chat/chat.ts';
export { Excerpt, excerptOf } from './kernel/excerpt.ts';
export { fateOf } from './kernel/dead-jobs.ts';
export { isHeard, type News, newsOf } from './chat/news.ts';
export {
  bullets,
  code,
  codeBlock,
  count,
  dollars,
  oneLine,
  paragraphs,
  shorten,
  some,
} from './kernel/wording.ts';
export { PILOT_NODES, whyBuiltInOnly } from './project/lifecycle/capabilities.ts';
export { describeNode } from './project/lifecycle/delegation.ts';
export { bundledLifecycle, checkLifecycle, loadLifecycle } from './project/lifecycle/graph.ts';
export { type ProjectState, repoOf } from './project/state.ts';
export {
  afterReading,
  changesBetween,
  describeChange,
  withChanges,
} from './project/settings/changes.ts';
export { describeBehind, describeRemedy } from './project/bases/describe.ts';
export { isOperatorsKey } from './project/settings/asking.ts';
export { configurationOf, filedOf } from './project/settings/configuring.ts';
export { isConversational } from './project/questions/asking.ts';
export { roleOf } from './project/access.ts';
export { decisionViews } from './project/views/decisions.ts';
export { graphView } from './project/views/graph.ts';
export { landingViews } from './project/views/landings.ts';
export { costView, projectView, workflowView } from './project/views/project.ts';
export { taskViews } from './project/views/tasks.ts';
export { workspaceViews } from './project/views/workspaces.ts';
export { modeOfTurn } from './project/workspaces/merging.ts';
export { seatOf } from './project/workspaces/occupancy.ts';
export { findWorkspace, noSuchWorkspace } from './project/workspaces/state.ts';
export { courseOf, placeOf } from './project/workspaces/course.ts';

export const project: Decider<ProjectState> = { initialState, evolve, decide, effects, probes };

const queue: Decider<queueState.QueueState> = {
  initialState: queueState.initialState,
  evolve: queueState.evolve,
  decide: decideQueue,
  effects: queueEffects,
};

export const rules = {
  /** Raise it when a state or a view changes shape: snapshots and read models are then made anew. */
  version: '12',
  deciders: { project, queue, account, binding, chat },
};
