import type { Change, Event, Failure, Link, Post, Standing } from '@bloom/contracts';
import type { ProjectState } from '../state.ts';
import type { Task } from '../tasks/state.ts';
import { noProgress } from '../tasks/work.ts';

const HEADS_KEPT = 10;

export interface Pull extends Link {
  state: 'open' | 'closed' | 'merged';
  /** Null where it is Bloom's own. */
  author: string | null;
  fork: boolean;
  head: string;
  movedAt: string;
  /** The work that `head` stands for. They differ once the base has been merged in for it. */
  carries: string;
  /** Bloom's own last push. */
  pushed: string | null;
  /** Earlier heads, which GitHub goes on showing for a moment after a push. */
  past: string[];
  /** Earlier heads of this same change, from before the base was merged in for it. */
  sameChange: string[];
  /** Null until GitHub has been read for this head. */
  standing: Standing | null;
  baseHead: string | null;
  /** The head that the owner accepted although its checks fail. */
  excused?: string;
  /** The ids of the remarks taken in, and the text of those that the agent has yet to get. */
  heard: string[];
  unheard: string[];
}

/** What one task has on GitHub. */
export interface OnGitHub {
  issue?: Link;
  /** Set where a person wrote its issue. */
  adoptedAt?: string;
  /** What the issue was last brought to, facet by facet. */
  synced: Record<string, string>;
  posts: Post[];
  /** The keys of every post so far. */
  said: string[];
  pull?: Pull;
  /** Its pull requests that have ended. One that was closed may yet be reopened and merged. */
  ended: { number: number; merged: boolean }[];
  /** These rise with each change of what Bloom knows, to fence readings that began before it. */
  revisions: { issue: number; pull: number };
  activeAt?: string;
}

export const nothingOnGitHub = (): OnGitHub => ({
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

export const noGitHub = (): GitHubState => ({
  milestones: [],
  documents: [],
  adopters: [],
  unread: [],
});

export const openPull = ({ github: { pull } }: Task) => (pull?.state === 'open' ? pull : undefined);

export function evolveGitHub(github: GitHubState, before: ProjectState, { type, data }: Event) {
  if (type === 'MilestoneSynced') {
    const other = ({ repo, milestone }: typeof data) =>
      repo !== data.repo || milestone !== data.milestone;
    github.milestones = [...github.milestones.filter(other), data];
  } else if (type === 'AdopterNoted') {
    github.adopters = [...github.adopters.filter(({ name }) => name !== data.name), data];
  } else if (type === 'GitHubUnread' || type === 'GitHubReadAgain') {
    github.unread = github.unread.filter(({ repo }) => repo !== data.repo);
    if (type === 'GitHubUnread') github.unread.push(data);
  } else if (type === 'ChangeReturned' && data.reason === 'proposed' && data.pull) {
    const change = before.delivery.changes[data.change]?.change;
    if (change) github.documents.push({ change, pull: data.pull.number, ready: false });
  } else if (type === 'DocumentSeen') {
    const document = github.documents.find(({ pull }) => pull === data.pull);
    if (document) document.ready = data.state === 'ready';
    if (data.state === 'ended') github.documents = github.documents.filter((d) => d !== document);
  }
}

export function evolveIssue({ github }: Task, { type, data }: Event, time: string): void {
  switch (type) {
    case 'IssueAdopted':
      Object.assign(github, { issue: data.issue, adoptedAt: time, synced: { open: 'yes' } });
      return;
    case 'IssueSynced':
      Object.assign(github, { issue: data.issue, synced: data.synced });
      github.posts = github.posts.filter(({ key }) => !data.posted.includes(key));
      github.revisions.issue++;
      return;
    case 'IssueMoved':
      github.synced.open = data.state === 'open' ? 'yes' : 'no';
      github.revisions.issue++;
      return;
    case 'PostQueued':
      github.posts.push(data.post);
      github.said.push(data.post.key);
      return;
    case 'ActivitySeen':
      github.activeAt = data.at;
      return;
    default:
  }
}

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

/** What a person pushed goes through import, verify and review as an agent's turn would. */
function takeAsWork(task: Task, head: string): void {
  const progress = { ...noProgress(), handedIn: true };
  const turnWork = { head, bundle: null, changed: true };
  Object.assign(task, { progress, turnWork, imported: false, feedback: [] });
}

/** Nothing of a person's pull request, which may be a fork's, reaches whoever does the task next. */
function forgetTheirs(task: Task): void {
  delete task.github.pull;
  delete task.turnWork;
  delete task.work;
  delete task.mergeIn;
  task.imported = true;
  task.feedback = task.feedback.filter(({ reason }) => reason === 'owner');
}

export function evolvePull(task: Task, event: Event, time: string): void {
  if (changePull(task, event, time)) task.github.revisions.pull++;
}

function changePull(task: Task, { type, data }: Event, time: string): boolean {
  const { github } = task;
  const pull = openPull(task);
  if (type === 'WorkPublished') {
    github.pull = pull ?? newPull(data.pull, data.head, time);
    moveHead(github.pull, data.head, time);
    Object.assign(github.pull, { carries: data.carries ?? data.head, pushed: data.head });
  } else if (type === 'PullRequestLinked') {
    github.pull = { ...newPull(data.pull, data.head, time), author: data.author, fork: data.fork };
    takeAsWork(task, data.head);
  } else if (type === 'PullRequestEnded') {
    github.ended.push({ number: data.pull.number, merged: data.commit !== null });
    if (data.commit) task.progress.landed.push(data.commit);
    // Another pull request did the task. Its own stays open until it has been closed.
    if (pull && pull.number !== data.pull.number) return true;
    github.pull = pull ?? newPull(data.pull, data.head, time);
    Object.assign(github.pull, { state: data.commit ? 'merged' : 'closed', head: data.head });
  } else if (type === 'TaskReset' && github.pull?.author) {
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
  } else if (type === 'ChangeReturned' && data.reason === 'updated' && data.pull) {
    const sameChange = [...pull.sameChange, pull.head];
    moveHead(pull, data.pull.head, time);
    pull.sameChange = sameChange;
  } else if (type === 'ChangeReturned' && data.reason === 'stale') {
    pull.standing = null;
    task.counts.conflict++;
  } else if (type === 'ChecksExcused') {
    pull.excused = pull.head;
  } else return false;
  return true;
}

/** A change that had a pull request has landed. */
export function notePullMerged({ github }: Task): void {
  if (!github.pull) return;
  github.pull.state = 'merged';
  github.ended.push({ number: github.pull.number, merged: true });
  github.revisions.pull++;
}

export const isSameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
