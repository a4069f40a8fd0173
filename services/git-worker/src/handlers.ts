import type { Repo } from '@bloom/contracts';
import type { HostHandlers, JobContext, JobHandlers } from '@bloom/event-log';
import { blame } from './blame/blame.ts';
import { readDecisions } from './decisions/shelf.ts';
import { deliveryFor } from './delivery/delivery.ts';
import { pushBranch } from './delivery/push-branch.ts';
import { tidyBranches } from './delivery/tidy-branches.ts';
import { findPulls } from './github/branch-pulls.ts';
import { connectRepo } from './github/connect.ts';
import { publishWork } from './github/publish.ts';
import { readGitHub } from './github/read.ts';
import { syncIssue, syncMilestone } from './github/sync.ts';
import { fetchIfConnected } from './github/upstream.ts';
import type { Host } from './host.ts';
import { importWork } from './importing/import-work.ts';
import { inspectOfferedRepo } from './opening/offered-repo.ts';
import { openRepo } from './opening/open-repo.ts';
import { surveyRepo } from './survey/survey-repo.ts';
import { cutCheckout, cutWorkspace } from './workspaces/cut.ts';
import { findHolders } from './workspaces/holders.ts';
import { resolveRevision } from './workspaces/resolve-revision.ts';

export function gitHandlers(host: Host): JobHandlers<'git'> {
  /** For a job that reads the repo's branches, which on GitHub have to be fetched first. */
  const current =
    <Input extends { repo: Repo }, Result>(
      handle: (input: Input, job: JobContext) => Promise<Result>,
    ) =>
    async (input: Input, job: JobContext) => {
      await fetchIfConnected(host, input.repo, job);
      return handle(input, job);
    };

  return {
    OpenRepo: (input, job) => openRepo(host, input, job),
    ReadDecisions: current(readDecisions),
    SurveyRepo: current(surveyRepo),
    CutWorkspace: current((input, job) => cutWorkspace(host, input, job)),
    ImportWork: (input, job) => importWork(host, input, job),
    BuildCandidate({ changes }, job) {
      const [first] = changes;
      if (!first) throw new Error('A candidate needs a change');
      return deliveryFor(host, first.repo).buildCandidate(first, changes, job);
    },
    AdvanceBranch: (input, job) => deliveryFor(host, input.repo).advanceBranch(input, job),
    PushBranch: (input, job) => pushBranch(host, input, job),
    TidyBranches: tidyBranches,
    SyncMilestone: (input, job) => syncMilestone(host, input, job),
    SyncIssue: (input, job) => syncIssue(host, input, job),
    PublishWork: (input, job) => publishWork(host, input, job),
    ReadGitHub: (input, job) => readGitHub(host, input, job),
  };
}

export function hostHandlers(host: Host): HostHandlers {
  return {
    Blame: blame,
    ResolveRevision: (input) => resolveRevision(host, input),
    ConnectGitHub: (input) => connectRepo(host, input),
    FindHolders: (input) => findHolders(host, input),
    FindPulls: (input) => findPulls(host, input),
    InspectRepo: (input) => inspectOfferedRepo(host, input),
    CutCheckout: (input) => cutCheckout(host, input),
  };
}
