import { z } from 'zod';
import { Design, SurfaceResult } from '../design.ts';
import { Surface } from '../settings.ts';
import { event } from './definition.ts';

const task = { task: z.string() };

export const designEvents = {
  StudiesDrawn: event('The Designer handed in its studies. `surfaces` are to show them.', {
    ...task,
    design: Design,
    hash: z.string(),
    surfaces: z.array(Surface),
  }),
  SurfaceReported: event('A surface gave its pictures, or failed to.', {
    ...task,
    result: SurfaceResult,
  }),
  DeliverableSubmitted: event('A person set an issue with no pull request to in-review.', {
    ...task,
    text: z.string(),
  }),
  DeliverableSignedOff: event(
    'The client approved a deliverable, choosing `study` if it has any.',
    {
      ...task,
      study: z.string().nullable(),
      by: z.string(),
    },
  ),
};
