import type { SeenPull, SeenRemark } from '@bloom/contracts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import { isPast, later } from '../../kernel/time.ts';
import { bullets, paragraphs } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { findRepo } from '../../records/project/state.ts';
import { questionHolding } from '../../records/questions/questions.ts';
import { changeOf } from '../../work/delivery/state.ts';
import { finishTask, giveUp, interrupt, isPushing, resetTask } from '../../work/tasks/endings.ts';
import { routeOf } from '../../work/tasks/route.ts';
import { isDelivery, isOver, openPull, taskOf, unmetDependencies } from '../../work/tasks/state.ts';
import { bindingKeys } from '../decisions/binding.ts';
import { isSentBack } from '../design/studies.ts';
import { notePersonsReview } from '../specialists/specialists.ts';
import { describeFailures } from './failed-checks.ts';
import { post } from './posts.ts';
import { isPublished, lacksApproval } from './stages.ts';
import { type GitHubTask, isSameName, type WithGitHub } from './state.ts';

/** What one reading of the repo's pull requests means for a task. */
export function notePulls(
  recorder: Recorder<WithGitHub>,
  id: string,
  pulls: readonly SeenPull[],
): void {
  const task = taskOf(recorder.state, id);
  if (isPushing(recorder.state, id)) return;
  const pull = openPull(task);
  const own = pulls.find(({ number }) => number === pull?.number);
  if (own?.state === 'open') noteOpen(recorder, task, own);
  // While the merge queue has it, the queue finds out what became of it.
  if (changeOf(recorder.state, id)) return;
  if (own && own.state !== 'open') return noteEnded(recorder, task, own);

  // No other pull request holds a feature's branch, whatever it closes.
  const target = isDelivery(task) ? undefined : routeOf(recorder.state, task)?.pulled;
  const offers = pulls.filter(
    (seen) => seen.base.branch === target && seen.closes.includes(task.issue?.number ?? 0),
  );
  const merged = offers.find((seen) => isNewMerge(task, seen));
  if (merged && task.phase !== 'done') return noteEnded(recorder, task, merged);
  const isTrusted = ({ author }: SeenPull) =>
    author.canWrite || isSameName(author.login, task.assignedTo ?? '');
  const theirs = offers.filter((seen) => !seen.own && seen.state === 'open' && isTrusted(seen));
  const ready = theirs.find(({ draft }) => !draft);
  if (ready && !pull) link(recorder, task, ready);
  // One that closes other issues too is not this task's to close.
  const draft = theirs.find(({ draft, closes }) => draft && closes.length === 1);
  noteDraft(recorder, task, pull ? undefined : draft);
}

/** A draft that its author opens again once the task is over is left alone. */
function noteDraft(recorder: Recorder<WithGitHub>, task: GitHubTask, seen?: SeenPull): void {
  if (seen?.number === task.draftPull?.number || (seen && isOver(task))) return;
  const draft = seen ? { ...linkOf(seen), author: seen.author.login } : null;
  recorder.emit('DraftSeen', { task: task.spec.id, draft });
}

/** An issue may be given to Bloom because the fix that was merged for it did not hold. */
function isNewMerge(
  { github, adoptedAt }: GitHubTask,
  { state, number, mergedAt }: SeenPull,
): boolean {
  const counted = github.ended.some((pull) => pull.number === number && pull.merged);
  const earlier = mergedAt && adoptedAt && isPast(mergedAt, adoptedAt);
  return state === 'merged' && !counted && !earlier;
}

function link(recorder: Recorder<WithGitHub>, task: GitHubTask, seen: SeenPull): void {
  const { state } = recorder;
  const { id } = task.spec;
  const free =
    (task.phase === 'waiting' || isSentBack(task)) && task.imported && !questionHolding(state, id);
  if (!free || unmetDependencies(state, task).length > 0) return;
  const { fork, head, author } = seen;
  const linked = { task: id, pull: linkOf(seen), author: author.login, fork, head };
  recorder.emit('TaskStarted', { task: id, agent: null });
  recorder.emit('PullRequestLinked', linked);
}

const linkOf = ({ number, url }: SeenPull) => ({ number, url });

function noteEnded(recorder: Recorder<WithGitHub>, task: GitHubTask, seen: SeenPull): void {
  const { id } = task.spec;
  const { url, head, base } = seen;
  const commit = seen.state === 'merged' && task.phase !== 'done' ? seen.mergedCommit : null;
  const decisions = bindingKeys(recorder.state, task);
  const ending = { task: id, pull: linkOf(seen), commit, head, target: base.branch, decisions };
  const author = openPull(task)?.author;
  recorder.emit('PullRequestEnded', ending);
  if (commit) return finishTask(recorder, id, 'merged_by_person');
  if (isOver(task)) return;
  if (!author) return giveUp(recorder, id, `Its pull request, ${url}, was closed without merging.`);
  resetTask(recorder, id);
  notify(recorder, 'progress', `${url} was closed, so ${id} is open again.`);
}

function noteOpen(recorder: Recorder<WithGitHub>, task: GitHubTask, seen: SeenPull): void {
  const { id } = task.spec;
  const pull = openPull(task);
  if (!pull || isOver(task)) return;
  const times = seen.remarks.map(({ at }) => at);
  noteActivity(recorder, task, times.sort().at(-1));

  for (const { author, kind, body, at } of seen.remarks) {
    if (kind === 'inline' || kind === 'comment' || isPast(at, later(pull.movedAt, -1000))) continue;
    const said = (author.canWrite && body) || kind.replace('_', ' ');
    notePersonsReview(recorder, taskOf(recorder.state, id), author.login, said);
  }

  const offered = changeOf(recorder.state, id);
  const remarks = pull.author
    ? []
    : seen.remarks.filter((r) => isInstruction(r) && !pull.heard.includes(r.id));
  if (remarks.length > 0) {
    const quoted = remarks.map((remark) => ({ id: remark.id, text: quote(remark) }));
    recorder.emit('RemarksSeen', { task: id, remarks: quoted });
    if (offered) interrupt(recorder, id);
  }
  if (offered) return;
  if (seen.head !== pull.head) {
    if (pull.author || !pull.past.includes(seen.head)) notePush(recorder, task, seen.head);
    return;
  }
  const standing = standingOf(recorder, task, seen);
  if (JSON.stringify(standing) === JSON.stringify(pull.standing)) return;
  recorder.emit('PullRequestSeen', { task: id, standing, baseHead: seen.base.head });
  askToApproveAgain(recorder, taskOf(recorder.state, id));
}

export function noteActivity(recorder: Recorder<WithGitHub>, task: GitHubTask, at?: string | null) {
  if (at && !isOver(task) && at > (task.github.activeAt ?? ''))
    recorder.emit('ActivitySeen', { task: task.spec.id, at });
}

function askToApproveAgain(recorder: Recorder<WithGitHub>, task: GitHubTask): void {
  const pull = sure(openPull(task), 'pull request');
  const outdated = pull.standing?.outdated;
  if (!outdated || !lacksApproval(recorder.state, task)) return;
  const { url } = sure(findRepo(recorder.state, task.spec.repo)?.github, 'binding');
  const links = outdated.map(({ login, head }) => `${login}: ${url}/compare/${head}..${pull.head}`);
  post(recorder, task.spec.id, {
    key: `again-${pull.head}`,
    body: paragraphs(
      'This has changed since it was approved, so it needs approving again. What differs from the version that each approved:',
      bullets(links),
    ),
  });
}

/** An agent at work goes on, and has the push merged in for its next turn. */
function notePush(recorder: Recorder<WithGitHub>, task: GitHubTask, head: string): void {
  const { id } = task.spec;
  const author = task.pull?.author;
  const settled = task.phase === 'active' && task.imported;
  if (author && !settled) return;
  const taken = settled && (Boolean(author) || (task.progress.handedIn && isPublished(task)));
  if (taken) interrupt(recorder, id);
  recorder.emit('WorkPushed', { task: id, head, taken });
}

/** Reviews are for the agent. Talk in the conversation is not, unless it starts with `/bloom`. */
function isInstruction({ author, kind, body }: SeenRemark): boolean {
  if (!author.canWrite || body.trim() === '') return false;
  if (kind === 'comment') return /^\s*\/bloom\b/.test(body);
  return kind !== 'approved' && kind !== 'dismissed';
}

function quote({ author, path, line, body }: SeenRemark): string {
  const place = path ? ` on ${[path, line].filter(Boolean).join(':')}` : '';
  return `${author.login} wrote${place}:\n${body.replace(/^\s*\/bloom\b/, '').trim()}`;
}

function standingOf({ state, now }: Recorder<WithGitHub>, task: GitHubTask, seen: SeenPull) {
  const pull = sure(openPull(task), 'pull request');
  const { checks, mergeability, draft, requestedReviewers, changesRequestedBy } = seen;
  // An approval is of one exact change, whatever GitHub counts.
  const outdated = (seen.outdated ?? []).filter(({ head }) => !pull.sameChange.includes(head));
  const approvedBy = seen.approvedBy.filter(
    (login) => !outdated.some((old) => old.login === login),
  );
  const { requiredChecks } = sure(findRepo(state, task.spec.repo)?.github, 'binding');
  const running = checks.filter((check) => check.state === 'pending');
  const unreported = requiredChecks.filter((name) => !checks.some((check) => check.name === name));
  const pending = [...running.map(({ name }) => name), ...unreported].sort();
  const graceEnds = later(pull.movedAt, state.settings.checksGraceSeconds * 1000);
  if (checks.length + pending.length === 0 && !isPast(graceEnds, now))
    pending.push('any checks to start');
  return {
    // GitHub forgets it whenever the base moves, which is no news.
    mergeability:
      mergeability === 'unknown' ? (pull.standing?.mergeability ?? mergeability) : mergeability,
    pending,
    ...describeFailures(checks, pull.standing),
    ...{ draft, requestedReviewers, approvedBy },
    ...(outdated.length > 0 && { outdated }),
    changesRequestedBy,
  };
}
