import { type Approval, BASE_FIX, type LandingView, type Requirement } from '@bloom/contracts';
import { evolveBy } from '../../kernel/recorder.ts';
import { requirementsOf } from '../../records/plan/documents.ts';
import type { Branch } from '../../records/project/state.ts';
import { findTask, openPull, type Task, type WithTasks } from '../tasks/state.ts';
import type { WithWorkspaces } from '../workspaces/state.ts';
import type { Ran } from './labels.ts';

type AsItWas = 'commit' | 'head' | 'target' | 'at' | 'pull' | 'mergedByPerson' | 'files' | 'review';

/** A landed commit, with its reasons as they stood then. The plan may change; this does not. */
export interface Landing extends Pick<LandingView, AsItWas | 'specialists' | 'approvals'> {
  task: string;
  requirements: (Requirement & { revision: number })[];
  /** Keys. */
  decisions: string[];
  /** By these its commits are known after a person has rewritten the branch. */
  fingerprints?: string[];
}

export interface History {
  /** Of PRDs and plans. */
  approvals: Approval[];
  /** By task: the plan that last changed it, and what was approved of it alone. */
  ofTask: Record<string, Approval[]>;
  landings: Landing[];
  /** The commits of its PRD and its decision records. */
  documents: (Branch & { commit: string; at: string })[];
  /** The tasks that were done since the owner was last sent a report. Unset before the first. */
  sinceReport?: string[];
  /** Set from when the owner asks for the whole project to be taken out. `tasks` do that. */
  withdrawal?: { tasks?: string[] };
}

const lastOf = ({ approvals }: History, what: Approval['what']) =>
  approvals.filter((approval) => approval.what === what).slice(-1);

type When = { before: Work; time: string };

const ofPlan =
  (what: 'prd' | 'plan') =>
  (
    { by, automatic }: Pick<Approval, 'by' | 'automatic'>,
    { approvals }: History,
    { time }: When,
  ) => {
    const id = `${what}-${approvals.filter((each) => each.what === what).length + 1}`;
    approvals.push({ id, what, by, automatic, at: time });
  };

const ofTask =
  (what: Approval['what']) =>
  ({ task, by }: { task: string; by: string }, history: History, { time: at }: When) => {
    // An adopted issue is part of no plan.
    const kept =
      (what !== 'issue' && history.ofTask[task]?.filter((old) => old.what !== what)) || [];
    history.ofTask[task] = [...kept, { id: `${what}-${task}`, what, by, automatic: false, at }];
  };

export const evolveHistory = evolveBy<History, Work>({
  PrdApproved: ofPlan('prd'),
  PlanApproved: ofPlan('plan'),
  IssueAdopted: ofTask('issue'),
  WorkSignedOff: ofTask('merge'),
  DeliverableSignedOff: ofTask('design'),
  ReviewOverruled: ofTask('overrule'),
  MessagePosted: ({ topic }) => topic?.kind === 'report' && { sinceReport: [] },
  TaskDone: ({ task }, { sinceReport }) => sinceReport && { sinceReport: [...sinceReport, task] },
  TasksPlanned({ tasks }, { ofTask }, { before }) {
    for (const { id, kind } of tasks)
      ofTask[id] = kind === 'revert' || kind === BASE_FIX ? [] : lastOf(before.history, 'plan');
  },
  ChangeLanded({ change, commit, fingerprints }, history, { before, time: at }) {
    const offered = before.delivery.changes[change];
    if (!offered) return;
    const { task, target, content, pull, repo } = offered.change;
    if (task === undefined) {
      if (content.kind !== 'catch_up')
        noteDocument(history, { repo: repo.name, branch: target, commit, at });
      return;
    }
    const head = content.kind === 'work' ? content.head : null;
    const link = pull === undefined ? undefined : openPull(findTask(before, task) ?? {});
    const facts = { task, commit, head, target, at, decisions: offered.decisions ?? [] };
    land(history, before, { ...facts, fingerprints, pull: link ?? null, mergedByPerson: false });
  },
  DocumentSeen({ merged }, history, { time: at }) {
    if (merged)
      noteDocument(history, {
        repo: merged.repo,
        branch: merged.target,
        commit: merged.commit,
        at,
      });
  },
  PullRequestEnded({ commit, ...facts }, history, { before, time: at }) {
    if (commit) land(history, before, { ...facts, commit, at, mergedByPerson: true });
  },
});

/** The merge queue and a reading of GitHub may both tell of one. */
function noteDocument({ documents }: History, document: History['documents'][number]): void {
  if (!documents.some(({ commit }) => commit === document.commit)) documents.push(document);
}

type Facts = Omit<Landing, 'files' | 'review' | 'specialists' | 'approvals' | 'requirements'>;

function land(history: History, before: Work, { pull, ...facts }: Facts): void {
  const task = findTask(before, facts.task);
  if (!task) return;
  const revision = before.plan.prd?.revision ?? 0;
  const requirements = requirementsOf(before, task).map((each) => ({ ...each, revision }));
  // A person may merge what Bloom never saw, and Bloom's review of something else says nothing of it.
  const seen = !facts.mergedByPerson || task.work?.head === facts.head;
  history.landings.push({
    ...facts,
    pull: pull && { number: pull.number, url: pull.url },
    requirements,
    files: (seen && task.work?.files) || [],
    review: (seen && task.reviewed?.head === task.work?.head && task.reviews.at(-1)) || null,
    specialists: [],
    approvals: [
      ...(requirements.length > 0 ? lastOf(before.history, 'prd') : []),
      ...(before.history.ofTask[facts.task] ?? []),
      ...task.spec.dependsOn
        .flatMap((id) => before.history.ofTask[id] ?? [])
        .filter(({ what }) => what === 'design'),
    ],
  });
}

/** The state of this layer. */
export interface Work<T extends Task = Task> extends WithWorkspaces {
  tasks: WithTasks<T>['tasks'];
  history: History;
  ran: Ran;
}
