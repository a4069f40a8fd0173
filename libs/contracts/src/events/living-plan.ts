import { z } from 'zod';
import { DecisionDraft, DecisionRecord, PassedOver } from '../decisions.ts';
import { Revision } from '../planning.ts';
import { event } from './definition.ts';

const task = { task: z.string() };

export const proposalEvents = {
  ProposalRequested: event('The owner asked for a change of plan, or for another draft of one.', {
    text: z.string(),
  }),
  ProposalSurveyed: event('The repo was read for a proposal. Only in older logs.', {
    survey: z.string(),
  }),
  ProposalDrafted: event('The Product Owner wrote the PRD and plan that it wants.', Revision.shape),
  ProposalShown: event('The owner was shown the delta that `fingerprint` stands for.', {
    fingerprint: z.string(),
  }),
  ProposalEnded: event('A proposal is over.', { applied: z.boolean() }),
};

export const decisionEvents = {
  DecisionsRead: event("A repo's decision records differ from those known.", {
    repo: z.string(),
    digest: z.string(),
    changed: z.array(DecisionRecord),
    /** Paths. */
    removed: z.array(z.string()),
    /** All of them, whether new or not. */
    passedOver: z.array(PassedOver).optional(),
  }),
  DecisionSought: event('An approval may hold a decision worth keeping.', {
    approval: z.string(),
    by: z.string(),
    approved: z.string(),
    tasks: z.array(z.string()),
  }),
  DecisionDrafted: event('A record waits for a clear yes.', { draft: DecisionDraft }),
  DecisionAccepted: event('The draft binds from now on, and goes to the repo.', {
    repo: z.string(),
    record: DecisionDraft,
  }),
  DecisionDropped: event('The approval leaves no record.', {
    why: z.enum(['none', 'failed', 'duplicate', 'refused', 'abandoned']),
  }),
};

export const heartbeatEvents = {
  TaskNudged: event('A task has been still past the first threshold.', {
    ...task,
    text: z.string().optional(),
  }),
  TaskFlagged: event('A task has been still past the second, and needs attention.', task),
  DigestSent: event('The owner was told what has changed since the last digest.', {}),
};
