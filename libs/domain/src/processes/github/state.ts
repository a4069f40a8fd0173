import type { Change, Event, Failure, Link, Post, Standing } from '@bloom/contracts';
import { type Evolve, evolveBy, update } from '../../kernel/recorder.ts';
import type { Work } from '../../work/history/state.ts';
import { openPull, type PullRequest, taskOf } from '../../work/tasks/state.ts';
import { handedIn } from '../../work/tasks/work.ts';
import type { WithDecisions } from '../decisions/state.ts';
import type { DesignTask } from '../design/studies.ts';
import type { PanelTask } from '../specialists/specialists.ts';

const HEADS_KEPT = 10;

export interface Pull extends PullRequest {
  movedAt: string;
  /** The work that `head` stands for. They differ once the base has been merged in for it. */
  carries: string;
  /** Earlier heads, which GitHub goes on showing for a moment after a push. */
  past: string[];
  /** Earlier heads of this same change, from before the base was merged in for it. */
  sameChange: string[];
  /** Null until GitHub has been read for this head. */
  standing: Standing | null;
  baseHead: string | null;
  /** The head that the owner accepted although its checks fail. */
  excused?: string;
  /** The head whose failed checks were last given to the agent. */
  failedHead?: string;
  /** The head into which a mended base could not be merged. */
  updateTried?: string;
  /** The ids of the remarks taken in, and the text of those that the agent has yet to get. */
  heard: string[];
  unheard: string[];
}

/** What one task has on GitHub. */
export interface OnGitHub {
  /** What the issue was last brought to, facet by facet. */
  synced: Record<string, string>;
  posts: Post[];
  /** The keys of every post so far. */
  said: string[];
  /** Its pull requests that have ended. One that was closed may yet be reopened and merged. */
  ended: { number: number; merged: boolean }[];
  /** These rise with each change of what Bloom knows, to fence readings that began before it. */
  revisions: { issue: number; pull: number };
  activeAt?: string;
}

const nothingOnGitHub = (): OnGitHub => ({
  synced: {},
  posts: [],
  said: [],
  ended: [],
  revisions: { issue: 0, pull: 0 },
});

export interface GitHubState {
  milestones: { repo: string; milestone: string; link: Link; signature: string }[];
  /** Bloom's documents that went by pull request. */
  documents: { change: Change; pull: number; ready: boolean }[];
  adopters: { name: string; adopts: boolean; revision: number }[];
  /** The repos whose last reading failed. */
  unread: { repo: string; failure: Failure }[];
}

const evolveIssue = evolveBy<GitHubTask>({
  IssueAdopted({ issue }, { github }, { time }) {
    github.synced = { open: 'yes' };
    return { issue, adoptedAt: time };
  },
  IssueSynced({ issue, synced, posted }, { github }) {
    github.synced = { ...synced };
    github.posts = github.posts.filter(({ key }) => !posted.includes(key));
    github.revisions.issue++;
    return { issue };
  },
  IssueMoved({ state }, { github }) {
    github.synced.open = state === 'open' ? 'yes' : 'no';
    github.revisions.issue++;
  },
  PostQueued({ post }, { github }) {
    github.posts.push(post);
    github.said.push(post.key);
  },
  // The label is now a person's. Bloom writes its own next, whatever it wrote last.
  DeliverableSubmitted: (_, { github }) => update(github.synced, { status: '' }),
  DraftSeen: ({ draft }) => ({ draftPull: draft ?? undefined }),
  ActivitySeen: ({ at }, { github }) => update(github, { activeAt: at }),
});

function newPull(link: Link, head: string, time: string): Pull {
  const unread = { standing: null, baseHead: null, heard: [], unheard: [] };
  const heads = { head, movedAt: time, carries: head, pushed: null, past: [], sameChange: [] };
  return { ...link, state: 'open', author: null, fork: false, ...heads, ...unread };
}

function moveHead(pull: Pull, head: string, time: string): void {
  if (pull.head === head) return;
  const past = [...pull.past, pull.head].slice(-HEADS_KEPT);
  Object.assign(pull, { head, past, movedAt: time, standing: null, sameChange: [] });
}

/** The base was merged in. It is the same change, so approvals stand. */
function moveBase(pull: Pull, head: string, time: string): void {
  const sameChange = [...pull.sameChange, pull.head];
  moveHead(pull, head, time);
  pull.sameChange = sameChange;
}

/** What a person pushed goes through import, verify and review as an agent's turn would. */
const takeAsWork = (task: GitHubTask, head: string) =>
  update(task, { ...handedIn(), turnWork: { head, bundle: null, changed: true }, imported: false });

/** Nothing of a person's pull request, which may be a fork's, reaches whoever does the task next. */
function forgetTheirs(task: GitHubTask): void {
  update(task, { pull: undefined, turnWork: undefined, work: undefined, mergeIn: undefined });
  task.imported = true;
  task.feedback = task.feedback.filter(({ reason }) => reason === 'owner');
}

function changePull(task: GitHubTask, { type, data }: Event, time: string): boolean {
  const { github } = task;
  const pull = openPull(task);
  if (type === 'WorkPublished') {
    task.pull = pull ?? newPull(data.pull, data.head, time);
    const earlier = [...task.pull.sameChange, task.pull.head];
    moveHead(task.pull, data.head, time);
    if (data.sameChange) task.pull.sameChange = earlier;
    Object.assign(task.pull, { carries: data.carries ?? data.head, pushed: data.head });
  } else if (type === 'PullRequestLinked') {
    task.pull = { ...newPull(data.pull, data.head, time), author: data.author, fork: data.fork };
    takeAsWork(task, data.head);
  } else if (type === 'PullRequestEnded') {
    github.ended.push({ number: data.pull.number, merged: data.commit !== null });
    if (data.commit) task.progress.landed.push(data.commit);
    // Another pull request did the task. Its own stays open until it has been closed.
    if (pull && pull.number !== data.pull.number) return true;
    task.pull = pull ?? newPull(data.pull, data.head, time);
    Object.assign(task.pull, { state: data.commit ? 'merged' : 'closed', head: data.head });
  } else if (type === 'TaskReset' && task.pull?.author) {
    forgetTheirs(task);
  } else if (!pull) {
    return false;
  } else if (type === 'WorkPushed') {
    moveHead(pull, data.head, time);
    pull.carries = data.head;
    if (data.taken) takeAsWork(task, data.head);
  } else if (type === 'PullRequestSeen') {
    Object.assign(pull, { standing: data.standing, baseHead: data.baseHead });
  } else if (type === 'RemarksSeen') {
    pull.heard.push(...data.remarks.map(({ id }) => id));
    pull.unheard.push(...data.remarks.map(({ text }) => text));
  } else if (type === 'WorkSentBack' && data.feedback.reason === 'comments') {
    pull.unheard = [];
  } else if (type === 'WorkSentBack' && data.feedback.reason === 'checks_failed') {
    pull.failedHead = pull.head;
    // GitHub is as it was, so a reading that is under way still counts.
    return false;
  } else if (type === 'ChangeReturned' && data.reason === 'updated' && data.pull) {
    moveBase(pull, data.pull.head, time);
  } else if (type === 'PullRequestUpdated') {
    if (data.head) moveBase(pull, data.head, time);
    else pull.updateTried = pull.head;
  } else if (type === 'ChangeReturned' && data.reason === 'stale') {
    pull.standing = null;
    task.counts.conflict++;
  } else if (type === 'ChecksExcused') {
    pull.excused = pull.head;
  } else return false;
  return true;
}

export const isSameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

export interface GitHubTask extends DesignTask, PanelTask {
  pull?: Pull;
  github: OnGitHub;
}

export interface WithGitHub extends WithDecisions {
  tasks: Work<GitHubTask>['tasks'];
  github: GitHubState;
}

export const evolveOnGitHub: Evolve<GitHubTask, WithGitHub> = (task, event, before, time) => {
  const { github, pull } = task;
  evolveIssue(task, event, before, time);
  if (changePull(task, event, time)) github.revisions.pull++;
  const landed = event.type === 'ChangeLanded' && before.delivery.changes[event.data.change];
  if (!landed || !landed.change.pull || !pull) return;
  pull.state = 'merged';
  github.ended.push({ number: pull.number, merged: true });
  github.revisions.pull++;
};

export const evolveGitHub = evolveBy<WithGitHub, WithGitHub>({
  TasksPlanned({ tasks }, state) {
    for (const { id } of tasks) taskOf(state, id).github ??= nothingOnGitHub();
  },
  MilestoneSynced(synced, { github }) {
    const isOther = ({ repo, milestone }: typeof synced) =>
      repo !== synced.repo || milestone !== synced.milestone;
    github.milestones = [...github.milestones.filter(isOther), synced];
  },
  AdopterNoted(noted, { github }) {
    github.adopters = [...github.adopters.filter(({ name }) => name !== noted.name), noted];
  },
  GitHubUnread(unread, { github }) {
    github.unread = [...github.unread.filter(({ repo }) => repo !== unread.repo), unread];
  },
  GitHubReadAgain(read, { github }) {
    github.unread = github.unread.filter(({ repo }) => repo !== read.repo);
  },
  ChangeReturned({ change: id, reason, pull }, { github }, { before }) {
    const change = reason === 'proposed' && before.delivery.changes[id]?.change;
    if (change && pull) github.documents.push({ change, pull: pull.number, ready: false });
  },
  DocumentSeen({ pull, state }, { github }) {
    const document = github.documents.find((each) => each.pull === pull);
    update(document, { ready: state === 'ready' });
    if (state === 'ended') github.documents = github.documents.filter((each) => each !== document);
  },
});
