import {
  aggregates,
  type Change,
  type Command,
  type Effect,
  type Event,
  type EventData,
  type JobOrder,
} from '@bloom/contracts';
import { jobEffects, type PendingJob, sure } from '../kernel/jobs.ts';
import { baseOrder } from './bases/preflight.ts';
import { upstreamOrder } from './bases/upstream.ts';
import { replyOrder } from './conversation/replies.ts';
import { decisionOrder } from './decisions/proposing.ts';
import { pushOrder } from './delivery/pushes.ts';
import { surfaceOrder } from './design/surfaces.ts';
import { issueOrder } from './github/issues.ts';
import { milestoneOrder } from './github/milestones.ts';
import { nodeOrder } from './lifecycle/advance.ts';
import { draftOrder } from './plan/drafts.ts';
import { callsForProbe } from './probes.ts';
import { proposalOrder } from './proposals/proposing.ts';
import { findRepo, type ProjectState } from './state.ts';
import { taskOrder } from './tasks/orders.ts';
import { tidyOrder } from './tasks/tidying.ts';
import { specialistOrder } from './team/specialists.ts';
import { turnOrder } from './workspaces/sessions.ts';
import { workspaceOrder } from './workspaces/steps.ts';

const toQueue = ({ repo, target }: Change, command: Command): Effect[] => [
  { kind: 'command', aggregate: aggregates.queue(repo.path, target), command },
];

const toBinding = (name: string, command: Command): Effect => ({
  kind: 'command',
  aggregate: aggregates.binding(name),
  command,
});

export function effects(state: ProjectState, event: Event): Effect[] {
  const all = ownEffects(state, event);
  if (callsForProbe(event)) all.push({ kind: 'probe', aggregate: aggregates.project(state.id) });
  if (
    ['ProjectStarted', 'ProjectResumed', 'ProjectArchived', 'ProjectDeleted'].includes(event.type)
  ) {
    all.push({ kind: 'clock', running: state.createdAt !== null && !state.archived });
  }
  return all;
}

function farewells(project: string, tombstone: EventData<'ProjectDeleted'>): Effect[] {
  const tell = (aggregate: string, command: Command): Effect => ({
    kind: 'command',
    aggregate,
    command,
  });
  return [
    ...tombstone.changes.map(({ queue, change }) =>
      tell(queue, { type: 'WithdrawChange', data: { change, project } }),
    ),
    ...tombstone.bindings.map((name) =>
      toBinding(name, { type: 'UnbindProject', data: { project } }),
    ),
    tell(aggregates.account(tombstone.owner), { type: 'LeaveAccount', data: { project } }),
    { kind: 'purge' },
  ];
}

function ownEffects(state: ProjectState, event: Event): Effect[] {
  const project = state.id;
  const toAccount = (command: Command): Effect[] => [
    { kind: 'command', aggregate: aggregates.account(state.owner), command },
  ];

  switch (event.type) {
    case 'ChangeOffered':
      return toQueue(event.data.change, { type: 'EnqueueChange', data: event.data });
    case 'ChangeRecalled': {
      const change = state.delivery.changes[event.data.change]?.change;
      const data = { ...event.data, project };
      return change ? toQueue(change, { type: 'WithdrawChange', data }) : [];
    }
    case 'GitHubConnected': {
      const { name } = event.data.binding;
      return [toBinding(name, { type: 'BindProject', data: { project, name } })];
    }
    case 'ProjectDeleted':
      return farewells(project, event.data);
    case 'ProjectStarted':
    case 'ProjectConfigured': {
      const { timezone, dailyBudgetUsd } = event.data.settings;
      return toAccount({ type: 'JoinAccount', data: { project, timezone, dailyBudgetUsd } });
    }
    case 'SpendRecorded': {
      const { usd } = event.data;
      return usd ? toAccount({ type: 'ChargeAccount', data: { project, usd } }) : [];
    }
    case 'BudgetSet': {
      const usd = event.data.dailyBudgetUsd;
      return usd === undefined ? [] : toAccount({ type: 'RaiseDailyBudget', data: { usd } });
    }
    case 'HoldPlaced': {
      const { hold, found } = event.data;
      return found ? toAccount({ type: 'HoldProvider', data: { hold } }) : [];
    }
    default:
      return jobEffects(state, event, (job) => orderFor(state, job));
  }
}

function orderFor(state: ProjectState, { type, purpose }: PendingJob): JobOrder {
  switch (purpose.kind) {
    case 'task':
      return taskOrder(state, purpose.task, type);
    case 'tidy':
      return tidyOrder(state, purpose.task, type);
    case 'workspace':
      return workspaceOrder(state, purpose.workspace, type);
    case 'session':
      return turnOrder(state, purpose);
    case 'node':
      return nodeOrder(state, purpose.item);
    case 'base':
      return baseOrder(state, purpose);
    case 'upstream':
      return upstreamOrder(state, purpose);
    case 'push':
      return pushOrder(state, purpose);
    case 'draft':
      return draftOrder(state, purpose.draft, type);
    case 'repo':
      return {
        type: 'OpenRepo',
        input: { source: sure(findRepo(state, purpose.repo), 'repo').source },
      };
    case 'issue':
      return issueOrder(state, purpose.task);
    case 'milestone':
      return milestoneOrder(state, purpose.milestone);
    case 'specialist':
      return specialistOrder(state, purpose.task, purpose.role);
    case 'surface':
      return surfaceOrder(state, purpose);
    case 'proposal':
      return proposalOrder(state, type);
    case 'decision':
      return decisionOrder(state);
    default:
      return replyOrder(state);
  }
}
