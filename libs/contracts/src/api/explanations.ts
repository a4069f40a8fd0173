import { z } from 'zod';
import { Choices, Shell } from '../choices.ts';
import { Text } from '../conversation.ts';
import { ExplanationView } from '../explanations.ts';
import { RepoSource } from '../settings.ts';
import { change, inIngress, read } from './route.ts';

const explanation = '/api/explanations/:explanation';

export const explanationRoutes = {
  explain: change(
    'POST',
    '/api/explanations',
    "Ask a question about a repo's code. Read the explanation until it ends, or it is stopped",
    z
      .object({
        question: Text,
        repo: RepoSource.optional().describe('With `project`, only its `name` counts.'),
        project: z.string().max(200).optional().describe('Ask with its repo and its settings.'),
        ...Choices.shape,
        shell: Shell.optional().describe("What the caller's own files say. The CLI sends it."),
      })
      .refine((body) => body.repo ?? body.project, 'Give a repo or a project'),
    ExplanationView.extend({ warnings: z.array(z.string()) }),
  ),
  getExplanation: inIngress(
    read(
      explanation,
      'Wait up to five seconds for its next step or its end',
      z.object({
        seen: z.coerce.number().int().nonnegative().default(0).describe('How many steps to skip.'),
      }),
      ExplanationView,
    ),
  ),
  stopExplanation: {
    method: 'DELETE',
    path: explanation,
    summary: 'Stop it, and say what it cost',
    response: ExplanationView,
    ingress: true,
  },
} as const;
