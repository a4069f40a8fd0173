import { z } from 'zod';
import { ProjectId } from './names.ts';

export const DecisionStatus = z.enum(['proposed', 'accepted', 'superseded', 'deprecated']);
export type DecisionStatus = z.infer<typeof DecisionStatus>;

const moves: Record<DecisionStatus, DecisionStatus[]> = {
  proposed: ['accepted'],
  accepted: ['superseded', 'deprecated'],
  superseded: [],
  deprecated: [],
};

export const mayMove = (from: DecisionStatus, to: DecisionStatus) => moves[from].includes(to);

/** All that a model supplies of a record. Bloom checks its edges, and adds the rest. */
export const Rationale = z.object({
  title: z.string().min(1),
  context: z.string(),
  decision: z.string(),
  alternatives: z.string(),
  consequences: z.string(),
  affects: z.object({ paths: z.array(z.string()), requirements: z.array(z.string()) }),
  /** Ids of records. */
  supersedes: z.array(z.string()),
});
export type Rationale = z.infer<typeof Rationale>;

/** A record before it has a number, which it takes as it lands. */
export const DecisionDraft = z.object({
  ...Rationale.shape,
  status: DecisionStatus,
  /** YYYY-MM-DD, or empty in a record that a person left undated. */
  date: z.string(),
  /** Ids of tasks. */
  motivates: z.array(z.string()),
  /** The approval behind it, in the project whose requirements and tasks its edges name. */
  derivesFrom: z.object({ project: ProjectId, approval: z.string(), by: z.string() }).nullable(),
});
export type DecisionDraft = z.infer<typeof DecisionDraft>;

export const DecisionRecord = z.object({
  /** Its number, as in its file's name: `0007`. */
  id: z.string(),
  path: z.string(),
  /** Bloom changes the status of its own records, and leaves the others as they are. */
  format: z.enum(['bloom', 'madr', 'adr-tools']),
  ...DecisionDraft.shape,
});
export type DecisionRecord = z.infer<typeof DecisionRecord>;

/** A file that is named as a record but is not read as one, and so binds nothing. */
export const PassedOver = z.object({ path: z.string(), cause: z.string() });
export type PassedOver = z.infer<typeof PassedOver>;

/** The records on a repo's default branch. `digest` changes whenever one of them does. */
export const RecordsRead = z.object({
  digest: z.string(),
  records: z.array(DecisionRecord),
  passedOver: z.array(PassedOver).optional(),
});
export type RecordsRead = z.infer<typeof RecordsRead>;

/** What an engineer or a reviewer is told of a decision that binds its task. */
export const BindingDecision = z.object({
  /** Null until it has landed. */
  id: z.string().nullable(),
  ...Rationale.pick({ title: true, decision: true, consequences: true }).shape,
});
export type BindingDecision = z.infer<typeof BindingDecision>;
