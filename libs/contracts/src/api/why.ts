import { z } from 'zod';
import { BlamedCommit, BlamedLines, BlameQuestion } from '../blame.ts';
import { ProjectId } from '../names.ts';
import { DecisionView, LandingView } from './history.ts';

/** With neither `revision` nor `checkout`, the file is read where changes land. */
export const WhyQuestion = z.object({
  repo: z.string().max(4096).optional().describe("A repo's real path, its URL, or its name."),
  project: ProjectId.optional().describe('Look among the repos of this project.'),
  path: BlameQuestion.shape.path.describe("From the repo's top."),
  line: z.coerce.number().int().positive().optional().describe('Unset: the whole file.'),
  revision: BlameQuestion.shape.revision.describe('Read the file in this commit or branch.'),
  checkout: z.string().max(4096).optional().describe('Read it in this worktree of the repo.'),
});
export type WhyQuestion = z.infer<typeof WhyQuestion>;

export const Reason = z.object({
  kind: z.enum([
    /** A task's change: `landing` has the whole chain. */
    'task',
    /** Bloom's own PRD or decision record. */
    'document',
    /** On the branch, and not from Bloom. */
    'outside',
    'uncommitted',
    /** Committed, but on no branch that changes land on. */
    'unmerged',
    /** Its trailers name a project that was deleted, or that the caller cannot see. */
    'unseen',
    /** Its trailers name a project whose log has no such change. */
    'unrecorded',
  ]),
  lines: z.array(BlamedLines.pick({ from: true, to: true, origin: true })),
  /** The commit that `kind` speaks of. */
  commit: BlamedCommit.nullable(),
  /** The commit is not the one that Bloom landed, and only its trailers say that it is a copy. */
  byTrailer: z.boolean(),
  /** The commit has no trailers, but the author, time and subject or paths of one that Bloom landed. */
  byLikeness: z.boolean().optional(),
  project: z
    .object({ id: z.string(), name: z.string(), simulated: z.array(z.string()) })
    .nullable(),
  landing: LandingView.nullable(),
  /** The records that have since superseded its decisions. */
  replacements: z.array(DecisionView),
});
export type Reason = z.infer<typeof Reason>;

export const WhyView = z.object({
  repo: z.string(),
  path: z.string(),
  line: z.int().nullable(),
  /** The first 500 characters of the line. */
  text: z.string().nullable(),
  /** In the order of their first lines. A line has exactly one. */
  reasons: z.array(Reason),
});
export type WhyView = z.infer<typeof WhyView>;
