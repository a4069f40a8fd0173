import { account } from './account/account.ts';
import { binding } from './binding/binding.ts';
import { chat } from './chat/chat.ts';
import { memory } from './memory/memory.ts';
import { queue } from './merge-queue/queue.ts';
import { projectOf } from './project/decider.ts';
import { processes } from './project/processes.ts';

export { type ChatState, hasJoined, whyFixed } from './chat/chat.ts';
export { Excerpt, excerptOf } from './kernel/excerpt.ts';
export { fateOf } from './kernel/dead-jobs.ts';
export { isHeard, type News, newsOf } from './chat/news.ts';
export {
  abridge,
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
export { findSame, noSuchEntry, statedLesson } from './memory/memory.ts';
export { describeEntry, sectionsOf } from './memory/describe.ts';
export { findEntry, findMemory, type MemoryState } from './memory/state.ts';
export { describeNode, PILOT_NODES, whyBuiltInOnly } from './processes/lifecycle/delegation.ts';
export { bundledLifecycle, checkLifecycle, loadLifecycle } from './processes/setup/setup.ts';
export { standingRequirements } from './processes/acceptance/running.ts';
export { lifecycleGuards } from './processes/lifecycle/guards.ts';
export { storyteller } from './project/story/story.ts';
export type { ProjectState } from './project/state.ts';

export { graphView } from './project/views/history.ts';
export { decisionViews, landingViews } from './project/views/history.ts';
export {
  costView,
  isAtWork,
  projectView,
  reportView,
  workflowView,
} from './project/views/project.ts';
export { dashboardPath, forgeLinks } from './project/views/links.ts';
export { changedTaskViews, taskViews } from './project/views/tasks.ts';
export { workspaceViews } from './project/views/workspaces.ts';
export { rememberedAs } from './records/memory/memory.ts';
export { costOf, PRICED_MODELS } from './records/budget/prices.ts';
export { roleOf } from './records/project/members.ts';
export { featureOf, mainTarget, repoOf } from './records/project/state.ts';
export { isConversational } from './records/questions/questions.ts';
export { findLanded, ownChanges } from './work/history/own-changes.ts';
export { describeBehind } from './work/bases/describe.ts';

export {
  afterReading,
  changesBetween,
  describeChange,
  withChanges,
} from './work/settings/changes.ts';
export { obstacleToRevert } from './processes/withdrawal/withdrawal.ts';
export { problemWithChange } from './work/settings/bounds.ts';
export { configurationOf, filedOf, isOperatorsKey } from './work/settings/configuring.ts';
export { placeOf, targetOf, workplaceOf } from './work/workspaces/occupancy.ts';
export { earlierStarts, whyAgentCannotStart } from './work/workspaces/starting.ts';
export { findTrial } from './work/workspaces/trying.ts';
export { modeOfTurn } from './work/workspaces/merging.ts';

export { earlierCosts, plannedRepo } from './work/tasks/costs.ts';
export { describeCaveats } from './work/tasks/caveats.ts';
export { withReplies } from './work/tasks/summary.ts';
export { findTask } from './work/tasks/state.ts';
export { findWorkspace, noSuchWorkspace } from './work/workspaces/state.ts';

export const project = projectOf(processes);

export const rules = {
  /** Raise it when a state or a view changes shape: snapshots and read models are then made anew. */
  version: '36',
  deciders: { project, queue, account, binding, chat, memory },
};
export {
  checksOf,
  checksPassed,
  isFailing,
  summarizeReports,
} from './processes/lifecycle/report-summary.ts';
