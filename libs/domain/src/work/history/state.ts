import {
  type Approval,
  BASE_FIX,
  type Event,
  type LandingView,
  type Requirement,
} from '@bloom/contracts';
import { requirementsOf } from '../../records/plan/documents.ts';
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
}

export const noHistory = (): History => ({ approvals: [], ofTask: {}, landings: [] });

const lastOf = ({ approvals }: History, what: Approval['what']) =>
  approvals.filter((approval) => approval.what === what).slice(-1);

export function evolveHistory({ history }: Work, event: Event, before: Work, at: string): void {
  const { type, data } = event;
  const approve = (task: string, what: Approval['what'], by: string) => {
    const others = before.history.ofTask[task]?.filter((approval) => approval.what !== what) ?? [];
    history.ofTask[task] = [...others, { id: `${what}-${task}`, what, by, automatic: false, at }];
  };
  switch (type) {
    case 'PrdApproved':
    case 'PlanApproved': {
      const what = type === 'PrdApproved' ? 'prd' : 'plan';
      const id = `${what}-${history.approvals.filter((each) => each.what === what).length + 1}`;
      history.approvals.push({ id, what, by: data.by, automatic: data.automatic, at });
      return;
    }
    case 'TasksPlanned':
      for (const { id, kind } of data.tasks) {
        history.ofTask[id] =
          kind === 'revert' || kind === BASE_FIX ? [] : lastOf(before.history, 'plan');
      }
      return;
    case 'IssueAdopted':
      history.ofTask[data.task] = [
        { id: `issue-${data.task}`, what: 'issue', by: data.by, automatic: false, at },
      ];
      return;
    case 'WorkSignedOff':
      return approve(data.task, 'merge', data.by);
    case 'DeliverableSignedOff':
      return approve(data.task, 'design', data.by);
    case 'ReviewOverruled':
      return approve(data.task, 'overrule', data.by);
    case 'ChangeLanded': {
      const offered = before.delivery.changes[data.change];
      if (offered?.change.task === undefined) return;
      const { task, target, content, pull } = offered.change;
      const head = content.kind === 'work' ? content.head : null;
      const found = findTask(before, task);
      const link = pull !== undefined && found ? openPull(found) : undefined;
      const landed = { commit: data.commit, head, target, at, decisions: offered.decisions ?? [] };
      const { fingerprints } = data;
      const facts = { task, ...landed, ...(fingerprints && { fingerprints }) };
      return land(history, before, { ...facts, pull: link ?? null, mergedByPerson: false });
    }
    case 'PullRequestEnded':
      if (data.commit)
        land(history, before, { ...data, commit: data.commit, at, mergedByPerson: true });
      return;
    default:
  }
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
