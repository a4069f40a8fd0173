import { type JobOrder, type JobResult, type Review, token } from '@bloom/contracts';
import { excerptOf } from '../../kernel/excerpt.ts';
import { sure } from '../../kernel/jobs.ts';
import { bullets, codeBlock, oneLine, paragraphs } from '../../kernel/wording.ts';
import { notify } from '../conversation/notices.ts';
import { isSimulated } from '../labels/simulated.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { listAccounts } from '../tasks/edited-tests.ts';
import { sendBack } from '../tasks/escalation.ts';
import { issueBranch, routeOf } from '../tasks/route.ts';
import { type Task, taskOf } from '../tasks/state.ts';
import { isDeliverable } from '../tasks/steps.ts';
import { describePanel, isSitting } from '../team/panel.ts';
import { headToPublish, isPublished, objectionTo } from './gate.ts';
import { checklist, post } from './issues.ts';
import { openPull } from './state.ts';

export function publishOrder(state: ProjectState, task: Task): JobOrder {
  const { repo, pulled, targets } = sure(routeOf(state, task), 'route');
  const { spec, github, summary } = task;
  const issue = sure(github.issue, 'issue').number;
  const head = sure(headToPublish(task), 'work');
  const input = {
    repo,
    branch: issueBranch(issue),
    head,
    from: targets[task.progress.landed.length - 1],
    replaces: github.pull?.pushed ?? null,
    target: sure(pulled, 'target on GitHub'),
    base: repo.defaultBranch,
    // With the commit, so that after a restore an earlier pull request is not taken for this one.
    key: `${state.id}:${spec.id}:${github.ended.length + 1}:${head}`,
    number: openPull(task)?.number,
    title: oneLine(spec.title),
    body: paragraphs(
      summary,
      spec.acceptanceCriteria.length > 0 &&
        `### Acceptance criteria\n\n${checklist(spec.acceptanceCriteria)}`,
      isSimulated(state, task) && '_The engineer is simulated._',
    ),
    closes: issue,
  };
  return { type: 'PublishWork', host: repo.host, input };
}

export function takePublished(
  recorder: ProjectRecorder,
  id: string,
  result: JobResult<'PublishWork'>,
) {
  const task = taskOf(recorder.state, id);
  if (result.outcome !== 'published') {
    if (task.phase !== 'active' || !task.progress.handedIn) return;
    const [text, mergeIn] =
      result.outcome === 'diverged'
        ? [
            'Someone has pushed to the branch on GitHub. Keep their commits, and build on them.',
            result.theirs,
          ]
        : [
            'The target branch was rewritten. Check that the work stands without what was dropped.',
            result.tip,
          ];
    return sendBack(recorder, id, { reason: 'conflict', text }, 'conflict', { mergeIn });
  }
  recorder.emit('WorkPublished', {
    task: id,
    pull: result.pull,
    head: result.head,
    carries: result.carries,
  });
  if (!openPull(task)) notify(recorder, 'progress', `Opened ${result.pull.url} for ${id}.`);
  postVerdicts(recorder, id);
}

/** Failed checks, conflicts and review comments go back to the same agent, on the same pull request. */
export function heedObjection(recorder: ProjectRecorder, task: Task): void {
  const feedback = sure(objectionTo(task), 'objection');
  if (feedback.reason !== 'conflict') return sendBack(recorder, task.spec.id, feedback, 'round');
  sendBack(recorder, task.spec.id, feedback, 'conflict', {
    mergeIn: openPull(task)?.baseHead ?? undefined,
  });
}

/** The author of a pull request hears on it why their work came back. */
export function tellAuthor(recorder: ProjectRecorder, task: Task): void {
  const feedback = task.feedback.at(-1);
  if (!feedback || feedback.reason === 'review') return;
  const pull = openPull(task);
  post(recorder, task.spec.id, {
    key: `back-${pull?.head ?? token(task.written + feedback.text)}-${feedback.reason}`,
    body: paragraphs(
      pull ? 'This cannot be merged as it is.' : 'This is not signed off as it is.',
      codeBlock(excerptOf(feedback.text, 4000)),
    ),
  });
}

function describeReview({ approved, summary, criteria, findings, edits }: Review): string {
  const verdicts = criteria.map(
    ({ criterion, met, evidence }) =>
      `**${met ? 'Met' : 'Not met'}:** ${oneLine(criterion)}\n  ${oneLine(evidence)}`,
  );
  return paragraphs(
    `### Product Owner: ${approved ? 'approved' : 'changes requested'}`,
    summary,
    bullets(verdicts),
    edits && `It passes verify only with its edits to tests:\n\n${listAccounts(edits)}`,
    findings.length > 0 && `To change:\n\n${bullets(findings.map(oneLine))}`,
  );
}

/** Always as COMMENT reviews: GitHub lets no author approve their own pull request. */
export function postVerdicts(recorder: ProjectRecorder, id: string): void {
  const task = taskOf(recorder.state, id);
  const { panel, reviews, reviewed, work } = task;
  const sha = openPull(task)?.head;
  if (!isPublished(task) && !isDeliverable(task)) return;
  const review = (isDeliverable(task) || reviewed?.head === work?.head) && reviews.at(-1);
  if (review)
    post(recorder, id, { key: `review-${reviewed?.count}`, sha, body: describeReview(review) });
  if (!panel || panel.head !== work?.head || isSitting(panel)) return;
  const findings = panel.results.flatMap(({ role, findings }) =>
    findings.map((finding) => ({ ...finding, text: `**${role}:** ${finding.text}` })),
  );
  const body = `### Specialists\n\n${describePanel(panel.results)}`;
  post(recorder, id, { key: `panel-${panel.head}`, sha, body, findings });
}
