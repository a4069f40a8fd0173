import { z } from 'zod';
import { BranchName, CommitId } from '../names.ts';
import { event } from './definition.ts';

const repo = { repo: z.string() };

export const featureEvents = {
  FeatureBegan: event("The project's work in a repo is to gather on this branch.", {
    ...repo,
    branch: BranchName,
  }),
  FeatureDoubted: event(
    "The feature's branch may lack what its target has, or a commit `pushed` to its pull request.",
    { ...repo, pushed: CommitId.optional() },
  ),
  FeatureMoved: event("A person has committed to the feature's branch.", {
    ...repo,
    head: CommitId,
  }),
  FeatureTaskAdded: event(
    'A task is to deliver the feature, merge `takesIn` into it, or act on feedback about it.',
    {
      task: z.string(),
      duty: z.enum(['deliver', 'catch_up', 'feedback']),
      takesIn: z.union([CommitId, BranchName]).optional(),
    },
  ),
  DeliveryDeferred: event('The feature is to change, so its delivery waits again.', {
    task: z.string(),
  }),
  FeatureEnded: event(
    'The feature has landed or was given up. With `continues`, its branch has more, for the next.',
    { ...repo, continues: z.boolean() },
  ),
};
