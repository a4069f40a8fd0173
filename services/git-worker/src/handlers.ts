import { isCommit, type Repo } from '@bloom/contracts';
import type { HostHandlers, JobContext, JobHandlers } from '@bloom/event-log';
import { blame } from './blame/blame.ts';
import { readDecisions } from './decisions/read-records.ts';
import { advanceBranch, buildCandidate } from './delivery/landing.ts';
import { pushBranch } from './delivery/push-branch.ts';
import { tidyBranches } from './delivery/tidy-branches.ts';
import { diffProject } from './diff/own-change.ts';
import { restoreTests } from './gate/edited-tests.ts';
import { findPulls } from './github/branch-pulls.ts';
import { connectRepo } from './github/connect.ts';
import { updateWithBase } from './github/delivery/update-pull.ts';
import { publishWork } from './github/publish.ts';
import { readGitHub } from './github/read.ts';
import { syncIssue, syncMilestone } from './github/sync.ts';
import { fetchIfConnected } from './github/upstream.ts';
import type { Host } from './host.ts';
import { stageWork } from './hooks/stage-work.ts';
import { importWork } from './importing/import-work.ts';
import { inspectRepo } from './opening/inspect-repo.ts';
import { openRepo } from './opening/open-repo.ts';
import { readMessages } from './reading/commit-messages.ts';
import { readingHandlers } from './reading/requests.ts';
import { surveyRepo } from './reading/survey-repo.ts';
import { saveHosts } from './repository/hosts.ts';
import { readRules } from './rules/read-rules.ts';
import { compareUpstream } from './opening/upstream.ts';
import { onThisHost } from './sharing/clone.ts';
import { holding, upToDate } from './sharing/current.ts';
import { cutShared, importShared } from './sharing/workspaces.ts';
import { cutCheckout, cutWorkspace, keepFiles } from './workspaces/cut.ts';
import { findHolders } from './workspaces/holders.ts';
import { listBranches } from './workspaces/list-branches.ts';
import { resolveRevision } from './workspaces/resolve-revision.ts';

type Handler<Input, Result> = (host: Host, input: Input, job: JobContext) => Promise<Result>;

export function gitHandlers(host: Host): JobHandlers<'git'> {
  /** Runs a handler on the repo as `prepare` leaves it. */
  const given =
    (prepare: (host: Host, repo: Repo, job: JobContext) => Promise<Repo>) =>
    <Input extends { repo: Repo }, Result>(handle: Handler<Input, Result>) =>
    async (input: Input, job: JobContext) =>
      handle(host, { ...input, repo: await prepare(host, input.repo, job) }, job);

  const cloned = given(onThisHost);
  const caughtUp = given((host, repo) => upToDate(host, repo));
  /** For a job that reads the repo's branches, which on GitHub have to be fetched first. */
  const fetched = given(async (host, repo, job) => {
    if (!repo.shared) await fetchIfConnected(host, repo, job);
    return upToDate(host, repo);
  });

  return {
    OpenRepo: (input, job) => openRepo(host, input, job),
    CompareUpstream: compareUpstream,
    ReadDecisions: fetched((_, input, job) => readDecisions(input, job)),
    SurveyRepo: fetched(surveyRepo),
    CutWorkspace: fetched(async (host, input, job) => {
      if (input.at) await holding(host, input.repo, [input.at]);
      return (input.repo.shared ? cutShared : cutWorkspace)(host, input, job);
    }),
    ImportWork: caughtUp((host, input, job) =>
      (input.repo.shared ? importShared : importWork)(host, input, job),
    ),
    BuildCandidate: (input, job) => buildCandidate(host, input, job),
    AdvanceBranch: (input, job) => advanceBranch(host, input, job),
    PushBranch: caughtUp(pushBranch),
    SaveHosts: cloned((_, input, job) => saveHosts(input, job)),
    TidyBranches: caughtUp(tidyBranches),
    SyncMilestone: (input, job) => syncMilestone(host, input, job),
    SyncIssue: (input, job) => syncIssue(host, input, job),
    PublishWork: caughtUp(publishWork),
    UpdatePull: caughtUp(updateWithBase),
    ReadGitHub: cloned(readGitHub),
  };
}

export function hostHandlers(host: Host): HostHandlers {
  return {
    ...readingHandlers(host),
    ReadMessages: (input) => readMessages(host, input),
    Blame: async (input) => blame({ ...input, repo: await upToDate(host, input.repo) }),
    DiffProject: (input) => diffProject(host, input),
    ListBranches: (input) => listBranches(host, input),
    ResolveRevision: (input) => resolveRevision(host, input),
    ConnectGitHub: (input) => connectRepo(host, input),
    FindHolders: async (input) =>
      findHolders(host, { ...input, repo: await upToDate(host, input.repo) }),
    FindPulls: (input) => findPulls(host, input),
    ReadRules: async (input) => {
      const { repo, merging } = input;
      const commits = merging.map(({ revision }) => revision).filter(isCommit);
      const here =
        merging.length > 0 || input.landed?.length
          ? upToDate(host, repo, commits)
          : onThisHost(host, repo);
      return readRules(host, { ...input, repo: await here });
    },
    StageWork: async (input) =>
      stageWork(host, { ...input, repo: await onThisHost(host, input.repo) }),
    RestoreTests: async ({ repo, ...input }) => {
      const prepare = input.onto ? upToDate : holding;
      return restoreTests({
        ...input,
        repo: await prepare(host, repo, [input.commit, input.base]),
      });
    },
    InspectRepo: (input) => inspectRepo(host, input),
    KeepFiles: (input) => keepFiles(host, input),
    CutCheckout: async (input) =>
      cutCheckout(host, { ...input, repo: await holding(host, input.repo, [input.commit]) }),
  };
}
