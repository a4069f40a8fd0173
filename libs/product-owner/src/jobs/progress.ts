import type { JobInput, JobResult } from '@bloom/contracts';
import { type Adviser, consult } from '../consult.ts';
import { fence } from '../fence.ts';
import { ProgressReply } from '../replies.ts';

type Facts = JobInput<'TrackProgress'>;
type Progress = JobResult<'TrackProgress'>;

export const progressOf = ({ milestones, workLeft }: Facts): Progress => ({
  finished: milestones.filter(({ openTasks }) => openTasks === 0).map(({ id }) => id),
  settled: !workLeft,
});

/** A model's reading is held to the facts: its word finishes no milestone, and holds none back. */
export function trackProgress(input: Facts, adviser: Adviser): Promise<Progress> {
  const { milestones, workLeft } = input;
  const truth = progressOf(input);
  return consult(adviser, {
    job: 'TrackProgress',
    doing: 'track progress',
    prompts: ['track-progress'],
    background: [],
    material: [fence('progress', { milestones, workLeft })],
    request: 'What has finished?',
    schema: ProgressReply,
    check: ({ finished, settled }) => [
      ...truth.finished
        .filter((id) => !finished.includes(id))
        .map((id) => `${id} has no open task, so list it.`),
      ...finished
        .filter((id) => !truth.finished.includes(id))
        .map((id) => `${id} is not a milestone with no open task.`),
      ...(settled === truth.settled
        ? []
        : [`workLeft is ${workLeft}, so settled is ${truth.settled}.`]),
    ],
  });
}
