import {
  aggregates,
  type Change,
  type Command,
  type Effect,
  type Event,
  type JobOrder,
} from '@bloom/contracts';
import { jobEffects, type PendingJob, sure } from '../jobs.ts';
import { baseOrder } from './delivery/bases.ts';
import { pushOrder } from './delivery/pushes.ts';
import { nodeOrder } from './lifecycle/advance.ts';
import { draftOrder } from './plan/drafts.ts';
import { findRepo, type ProjectState } from './state.ts';
import { taskOrder } from './tasks/orders.ts';
import { tidyOrder } from './tasks/tidying.ts';
import { describeProgress } from './views/progress.ts';

const toQueue = ({ repo, target }: Change, command: Command): Effect[] => [
  { kind: 'command', aggregate: aggregates.queue(repo.path, target), command },
];

export function effects(state: ProjectState, event: Event): Effect[] {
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
    case 'NoticeRaised':
      return [{ kind: 'job', order: { type: 'Notify', input: { project, ...event.data } } }];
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
    case 'node':
      return nodeOrder(state, purpose.item);
    case 'base':
      return baseOrder(state, purpose);
    case 'push':
      return pushOrder(state, purpose);
    case 'draft':
      return draftOrder(state, purpose.draft, type);
    case 'repo':
      return {
        type: 'OpenRepo',
        input: { source: sure(findRepo(state, purpose.repo), 'repo').source },
      };
    default: {
      const model = sure(state.settings.model, 'model');
      const conversation = state.conversation.recent;
      return { type: 'Converse', input: { model, status: describeProgress(state), conversation } };
    }
  }
}
