import type { HostHandlers, JobHandlers } from '@bloom/event-log';
import { blame } from './blame/blame.ts';
import { readDecisions } from './decisions/shelf.ts';
import { deliveryFor } from './delivery/delivery.ts';
import { pushBranch } from './delivery/push-branch.ts';
import { tidyBranches } from './delivery/tidy-branches.ts';
import type { Host } from './host.ts';
import { importWork } from './importing/import-work.ts';
import { openRepo } from './opening/open-repo.ts';
import { surveyRepo } from './survey/survey-repo.ts';
import { cutCheckout, cutWorkspace } from './workspaces/cut.ts';
import { resolveRevision } from './workspaces/resolve-revision.ts';

export function gitHandlers(host: Host): JobHandlers<'git'> {
  return {
    OpenRepo: (input, job) => openRepo(host, input, job),
    ReadDecisions: readDecisions,
    SurveyRepo: surveyRepo,
    CutWorkspace: (input, job) => cutWorkspace(host, input, job),
    ImportWork: (input, job) => importWork(host, input, job),
    BuildCandidate({ changes }, job) {
      const [first] = changes;
      if (!first) throw new Error('A candidate needs a change');
      return deliveryFor(first.repo).buildCandidate(first, changes, job);
    },
    AdvanceBranch: (input, job) => deliveryFor(input.repo).advanceBranch(input, job),
    PushBranch: pushBranch,
    TidyBranches: tidyBranches,
  };
}

export function hostHandlers(host: Host): HostHandlers {
  return {
    Blame: blame,
    ResolveRevision: resolveRevision,
    CutCheckout: (input) => cutCheckout(host, input),
  };
}
