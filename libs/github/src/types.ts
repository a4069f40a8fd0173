export interface GitHubOptions {
  /** `https://api.github.com`, or `https://HOST/api/v3` for Enterprise Server. */
  apiUrl: string;
  auth: { token: string } | { appId: string | number; privateKey: string };
  /** Ends requests and waits, at shutdown. */
  signal?: AbortSignal;
  /** GitHub's own limits unless given: 80 and 500. */
  writes?: { perMinute: number; perHour: number };
  /** The longest wait for a rate limit, past which a call fails as `limit`. 60 unless given. */
  patienceSeconds?: number;
}

export type MergeMethod = 'merge' | 'squash' | 'rebase';

export interface BranchRules {
  branch: string;
  /** Null if the branch does not exist, as in an empty repo. */
  head: string | null;
  /** Changes have to go by pull request. */
  protected: boolean;
  requiredChecks: string[];
  /** A pull request has to hold the branch's newest commit. */
  strict: boolean;
  /** Null where protection is set that only an administrator may read. */
  requiredApprovals: number | null;
  /** The allowed ones, in Bloom's order of preference. */
  mergeMethods: MergeMethod[];
  mergeQueue: boolean;
  /** Every commit of a pull request needs a signature that GitHub can verify. */
  signatures: boolean;
  /** On the addresses of commits' authors and committers. */
  addresses: AddressRule[];
}

export interface AddressRule {
  /** `starts_with`, `ends_with`, `contains` or `regex`. */
  operator: string;
  pattern: string;
  negate: boolean;
}

export interface RepoReport {
  /** `owner/name`, as GitHub spells it. */
  name: string;
  url: string;
  cloneUrl: string;
  defaultBranch: string;
  /** Whom Bloom acts as. */
  login: string;
  canManageWebhooks: boolean;
  /** What stops Bloom from working here, each with what to do. */
  problems: string[];
  rules: BranchRules;
}

/**
 * Something that Bloom writes once. `key` names it for life among its kind in the repo (or on its
 * issue), so it should hold the project's id. `body` is Markdown from anyone, and is defused.
 */
export interface Draft {
  key: string;
  title: string;
  body: string;
}

export interface Made {
  number: number;
  url: string;
  created: boolean;
  /** What differs from the draft because a person changed it. */
  kept: ('title' | 'body' | 'milestone')[];
}

/** `{status: 'ready'}` is the label `status:ready`. Null removes a family's; absent leaves it. */
export type OwnLabels = Partial<Record<'type' | 'status' | 'eng', string | null>>;

export interface IssueDraft extends Draft {
  /** The issue's number, once known: it is then found even if a person removed the marker. */
  number?: number;
  milestone?: number;
  labels?: OwnLabels;
}

export interface PullRequestDraft extends Draft {
  head: string;
  base: string;
  /** The issue that merging closes. */
  closes?: number;
  /** The pull request that was made for it before, whatever key that has. */
  number?: number;
}

export interface ReviewDraft {
  key: string;
  /** The commit that was reviewed. */
  sha: string;
  body: string;
  /** `line` counts in the file as it is at `sha`. */
  comments?: { path: string; line?: number; body: string }[];
}

export interface MergeRequest {
  /** The reviewed head. No other is merged. */
  sha: string;
  /** The base's commit that was verified with it. A merge queue makes its own check instead. */
  baseSha?: string;
  /** Used if the repo allows it. */
  method?: MergeMethod;
  title?: string;
  message?: string;
}

export type MergeOutcome =
  /** `head` is not the reviewed one if a person pushed and merged first. */
  | { outcome: 'merged'; commit: string; head: string }
  | { outcome: 'head_moved'; head: string }
  | { outcome: 'base_moved'; base: string }
  | { outcome: 'blocked'; reason: string }
  /** `queued` ends when the pull request reads as merged; asking again puts it back if it was thrown out. */
  | { outcome: 'queued' }
  /** GitHub is still working out whether it can be merged. Ask again shortly. */
  | { outcome: 'undecided' }
  | { outcome: 'conflict' | 'behind' | 'closed' };

export interface Author {
  login: string;
  /** Text from anyone else is never an instruction. */
  canWrite: boolean;
}

export interface IssueState {
  number: number;
  url: string;
  /** The draft's key, if Bloom made it. */
  key: string | null;
  /** The collaborator with write access who labelled it `bloom`, while it is open. */
  adoptedBy: string | null;
  /** Can edit the title and body at any time, with or without write access. */
  author: Author;
  title: string;
  body: string;
  state: 'open' | 'completed' | 'not_planned';
  labels: string[];
  assignees: string[];
  milestone: number | null;
  /** When someone other than Bloom last commented, on an issue that is open. */
  activeAt: string | null;
  /** The comments of people with write access, while it is open and labelled `status:in-review`. */
  deliverable?: string;
}

export interface Check {
  name: string;
  /** A `rule` of the branch shows as a check while the pull request breaks it. */
  source: 'run' | 'status' | 'rule';
  state: 'pending' | 'passed' | 'failed';
  url: string | null;
  /** For a failed one: its summary, its annotations and the end of its Actions log. */
  output: string | null;
  /** Why it failed, where that is known not to be the code's doing. `base`: it fails there too. */
  cause?: 'cancelled' | 'base' | 'rule';
}

export interface Remark {
  /** Unique among reviews, among inline comments and among the other comments. */
  id: number;
  url: string;
  author: Author;
  /** The draft's key, if Bloom wrote it. An owner who lends Bloom a token shares its login. */
  key: string | null;
  body: string;
  at: string;
}

export interface Review extends Remark {
  verdict: 'approved' | 'changes_requested' | 'commented' | 'dismissed';
  sha: string | null;
}

export interface Comment extends Remark {
  /** Null in the conversation. */
  path: string | null;
  line: number | null;
}

export interface PullRequestSummary {
  number: number;
  url: string;
  key: string | null;
  author: Author;
  title: string;
  body: string;
  state: 'open' | 'closed' | 'merged';
  draft: boolean;
  head: { branch: string; sha: string };
  base: { branch: string; sha: string };
  fork: boolean;
  /** The issues of this repo that its body says it closes. */
  closes: number[];
  mergedCommit: string | null;
  mergedAt: string | null;
  requestedReviewers: string[];
}

export interface PullRequestState extends PullRequestSummary {
  /** `unknown` while GitHub is still working it out. */
  mergeability: 'clean' | 'conflict' | 'behind' | 'blocked' | 'unknown';
  checks: Check[];
  reviews: Review[];
  comments: Comment[];
  /** People with write access, by their latest verdict. */
  approvedBy: string[];
  changesRequestedBy: string[];
}

/** Of pull requests: Bloom's own, those that close one of `issues`, and those asked for. */
export interface RepoState {
  issues: IssueState[];
  open: PullRequestState[];
  /** Merged or closed: of the 100 last touched, and any that was asked for. */
  ended: PullRequestSummary[];
}

/** Pass `config` to `git()`, which hands it over in the environment. Ask anew for each use. */
export interface GitAccess {
  url: string;
  config: Record<string, string>;
}

/**
 * Every write looks first, so it may be repeated after any failure or crash. Failures are
 * `JobFailure`s: `credential`, `limit` (with `resetsAt`), `environment` or `setup`.
 */
export interface GitHubRepo {
  /** For connecting: it also tries what a token may do, which costs a few writes' quota. */
  inspect(branch?: string): Promise<RepoReport>;
  /** The branch need not exist. */
  branchRules(branch: string): Promise<BranchRules>;
  gitAccess(): Promise<GitAccess>;
  /** Makes `bloom`, and whichever of these are missing, such as `status:ready`. */
  ensureLabels(names: string[]): Promise<void>;
  ensureWebhook(hook: { url: string; secret: string }): Promise<{ id: number; created: boolean }>;
  ensureMilestone(draft: Draft): Promise<Made>;
  setMilestoneState(number: number, state: 'open' | 'closed'): Promise<void>;
  /** Makes the issue, or brings it up to date wherever no person has changed it. */
  ensureIssue(draft: IssueDraft): Promise<Made>;
  /** False if it has been deleted. */
  hasIssue(number: number): Promise<boolean>;
  setIssueState(number: number, state: IssueState['state']): Promise<void>;
  setLabels(number: number, labels: OwnLabels): Promise<void>;
  /** Leaves other assignees alone. `refused` are those whom GitHub would not assign. */
  assign(
    number: number,
    who: { add?: string[]; remove?: string[] },
  ): Promise<{ refused: string[] }>;
  /** Adds GitHub's "blocked by" links. False where the server has none. */
  ensureBlockedBy(number: number, blockers: number[]): Promise<boolean>;
  ensureComment(number: number, draft: Omit<Draft, 'title'>): Promise<Posted>;
  /** Ticks, or clears, these items of the checklists in an issue's or a pull request's body. */
  tick(number: number, items: { text: string; ticked: boolean }[]): Promise<void>;
  /** One for each key, even if it has been closed. Adopts a person's open one for the branch. */
  ensurePullRequest(draft: PullRequestDraft): Promise<Made & Pick<PullRequestSummary, 'state'>>;
  closePullRequest(number: number): Promise<'closed' | 'merged'>;
  /** Asks those who are not yet asked and have not reviewed the head. */
  requestReviewers(number: number, logins: string[]): Promise<{ refused: string[] }>;
  ensureReview(number: number, draft: ReviewDraft): Promise<Posted>;
  merge(number: number, request: MergeRequest): Promise<MergeOutcome>;
  /** How often it has left the merge queue, merged or not. Nothing else in REST shows the queue. */
  countQueueExits(number: number): Promise<number>;
  /** Takes it out of the merge queue. False if it is still there; if true, it may have merged. */
  leaveQueue(number: number): Promise<boolean>;
  /** The branch's open one, or else its newest. */
  findPullRequest(head: string): Promise<number | null>;
  readPullRequest(number: number): Promise<PullRequestState>;
  /** Costs no quota while nothing changes, so keep one client for the life of the process. */
  readState(watch?: Watch): Promise<RepoState>;
}

/** What to read even if it has lost its marker or label. What has been deleted is left out. */
export interface Watch {
  issues?: number[];
  pullRequests?: number[];
  /** Also say which commits a rule on signatures bars. That can cost quota at each reading. */
  signatures?: boolean;
}

export interface Posted {
  id: number;
  url: string;
  created: boolean;
}
