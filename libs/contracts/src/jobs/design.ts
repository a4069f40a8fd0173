import { z } from 'zod';
import { Code } from '../code.ts';
import { BindingDecision } from '../decisions.ts';
import { Design, Picture } from '../design.ts';
import { Requirement, TaskSpec } from '../planning.ts';
import { ModelChoice, Surface } from '../settings.ts';
import { Feedback } from './workspace.ts';

export const designJobs = {
  /** It has no side effect. */
  DrawStudies: {
    queue: 'model',
    input: z.object({
      model: ModelChoice,
      code: z.array(Code).optional(),
      task: TaskSpec,
      nonGoals: z.array(z.string()).optional(),
      /** The PRD's title and summary, or empty. */
      product: z.string(),
      requirements: z.array(Requirement),
      decisions: z.array(BindingDecision),
      guidance: z.string(),
      /** What was chosen in the design tasks that this one depends on. */
      designs: z.array(z.string()),
      previous: Design.nullable(),
      feedback: z.array(Feedback),
      /** Whether anything would render a scene. */
      withScenes: z.boolean(),
    }),
    result: z.object({ design: Design }),
  },
  /** Nothing waits for it. `hash` names the studies, so a repeat finds what it has done. */
  ShowStudies: {
    queue: 'surface',
    input: z.object({ surface: Surface, task: TaskSpec, design: Design, hash: z.string() }),
    result: z.object({ pictures: z.array(Picture), note: z.string() }),
  },
} as const;
