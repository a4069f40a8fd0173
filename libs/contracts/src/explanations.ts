// `bloom explain`: an answer to one question about a repo's code. It is no job, and only its cost is stored.
import { z } from 'zod';
import { TranscriptView } from './api/steps.ts';
import { Text } from './conversation.ts';
import { BranchName, CommitId } from './names.ts';
import { ModelChoice, ProjectSettings, Repo } from './settings.ts';
import { Tokens } from './spend.ts';

export const ExplanationView = z.object({
  id: z.string(),
  status: z.enum(['reading', 'answered', 'failed', 'stopped']),
  repo: z.string(),
  branch: BranchName,
  commit: CommitId,
  model: ModelChoice,
  simulated: z.array(z.string()),
  steps: z.array(TranscriptView).describe('Its calls and notices, after those that were `seen`.'),
  answer: z.string().nullable(),
  sources: z.array(z.object({ path: z.string(), from: z.int(), to: z.int() })),
  problem: z.string().nullable(),
  cost: z.object({
    calls: z.int(),
    tokens: Tokens,
    usd: z.number(),
    unpricedTokens: z.int().describe('Of models whose price is unknown. `usd` leaves them out.'),
  }),
});
export type ExplanationView = z.infer<typeof ExplanationView>;

/** Its host, a dot and a random part. */
export const hostOfExplanation = (id: string) => /^([\w-]{1,200})\.[\w-]+$/.exec(id)?.[1];

const named = { account: z.string(), id: z.string() };

export const explanationRequests = {
  /** agent-runner: begins to answer. It goes on for as long as `ReadExplanation` is asked. */
  Explain: {
    input: z.object({
      account: z.string(),
      /** Set where the repo is a project's. Its credentials are used, and it is not charged. */
      project: z.string().optional(),
      question: Text,
      repo: Repo,
      settings: ProjectSettings,
    }),
    result: ExplanationView,
  },
  /** agent-runner: answers once there is a step after the `seen` ones, or an end, or after a while. */
  ReadExplanation: { input: z.object({ ...named, seen: z.int() }), result: ExplanationView },
  StopExplanation: { input: z.object(named), result: ExplanationView },
} as const;
