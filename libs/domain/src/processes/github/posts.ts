import { type Event, type Post, type Review, token } from '@bloom/contracts';
import { excerptOf } from '../../kernel/excerpt.ts';
import type { Recorder } from '../../kernel/recorder.ts';
import { bullets, code, codeBlock, oneLine, paragraphs } from '../../kernel/wording.ts';
import { featureOf } from '../../records/project/state.ts';
import { isSimulated } from '../../work/history/labels.ts';
import { listAccounts } from '../../work/tasks/edited-tests.ts';
import { isPerson, roleFor } from '../../work/tasks/engineer.ts';
import {
  allTasks,
  isDeliverable,
  isOver,
  openPull,
  openPullOrDraft,
  taskNamed,
  taskOf,
} from '../../work/tasks/state.ts';
import { decisionsFor, type OnRecord } from '../decisions/binding.ts';
import { describePictures } from '../design/design.ts';
import { chosenStudy, compareStudies, nameOf } from '../design/studies.ts';
import { describePanel, isReviewing } from '../specialists/specialists.ts';
import { isPublished, isToClose, reviewersFor } from './stages.ts';
import type { GitHubTask, WithGitHub } from './state.ts';

/** Says something once: on the task's open pull request or, failing that, on its issue. */
export function post(
  recorder: Recorder<WithGitHub>,
  id: string,
  { key, body, ...rest }: Pick<Post, 'key' | 'body'> & Partial<Post>,
): void {
  const { state } = recorder;
  const task = taskOf(state, id);
  const { number } = (rest.number ? rest : (openPull(task) ?? task.issue)) ?? {};
  const fullKey = `${state.id}:${key}`;
  const isSaid = task.github.said.some((each) => each.split('@')[0] === fullKey);
  if (number === undefined || isSaid) return;
  const label = isSimulated(state, task) && '_The engineer is simulated._';
  const text = paragraphs(body, label);
  const queued = { key: `${fullKey}@${recorder.stamp}`, number, body: text, findings: [] };
  recorder.emit('PostQueued', { task: id, post: { ...queued, ...rest } });
}

/** What happens to a task that people should read on GitHub. */
export function postNews(recorder: Recorder<WithGitHub>, event: Event, before: WithGitHub): void {
  const task = taskNamed(recorder.state, event, before);
  if (task?.duty === 'feedback' && event.type === 'TaskDone') answerFeedback(recorder, task);
  if (!task?.issue) return;
  const { id } = task.spec;
  const say = (key: string, ...parts: string[]) =>
    post(recorder, id, { key, body: paragraphs(...parts) });
  const { type, data } = event;
  switch (type) {
    case 'WorkPublished':
    case 'WorkReviewed':
    case 'PanelConvened':
    case 'SpecialistReported':
      return postVerdicts(recorder, id);
    case 'WorkHandedIn':
      if (task.byHand || !openPull(task) || !task.reply) return;
      return say(`turn-${task.github.said.length}`, `**${task.agent}:**`, task.reply);
    case 'WorkSentBack':
      return tellAuthor(recorder, task);
    case 'TaskDone':
      return tickCriteria(recorder, task, data.how);
    case 'TaskReset':
      return taskOf(before, id).phase === 'done' ? tick(recorder, task, () => false) : undefined;
    case 'TaskNudged':
      return say(`nudge-${task.activeAt}`, data.text ?? '');
    case 'StudiesDrawn': {
      const where = "Their wireframes are side by side in Bloom's dashboard.";
      return say(`studies-${data.hash}`, '### Studies', compareStudies(data.design), where);
    }
    case 'SurfaceReported': {
      const { surface, pictures } = data.result;
      if (pictures.length === 0) return;
      const images = bullets(pictures.map(imageOf));
      return say(`${surface}-${task.design?.hash}`, describePictures(id, data.result), images);
    }
    case 'DeliverableSignedOff': {
      const study = task.design && chosenStudy(task.design);
      const text = study ? `Signed off, with study ${nameOf(study)}` : 'Signed off.';
      return say(`signed-${task.github.said.length}`, text);
    }
    default:
  }
}

/** A tick says that someone judged it met: the review of the work that landed, or else a person. */
function tickCriteria(recorder: Recorder<WithGitHub>, task: GitHubTask, how: string): void {
  const { reviews, reviewed, work, progress } = task;
  const isCurrent = isDeliverable(task) || reviewed?.head === (work?.head ?? null);
  const verdicts = (isCurrent && reviews.at(-1)?.criteria) || [];
  const isAccepted = progress.signedOff || how === 'merged_by_person' || how === 'declared';
  const isMet = (text: string) =>
    verdicts.find(({ criterion }) => oneLine(criterion) === oneLine(text))?.met ?? isAccepted;
  if (task.spec.acceptanceCriteria.some(isMet)) tick(recorder, task, isMet);
}

/** On the issue, and on Bloom's own pull request, which lists the criteria too. */
function tick(recorder: Recorder<WithGitHub>, task: GitHubTask, isMet: (text: string) => boolean) {
  const { spec, issue, pull, github, phase } = task;
  const ticks = spec.acceptanceCriteria.map((text) => ({ text, ticked: isMet(text) }));
  const isListed = phase === 'done' && pull?.state === 'merged' && !pull.author;
  for (const { number } of [issue, isListed && pull].filter((place) => !!place)) {
    const key = `ticks-${number}-${github.said.length}`;
    if (ticks.length > 0) post(recorder, spec.id, { key, body: '', number, ticks });
  }
}

/** Whoever commented on a feature's pull request reads there what was done about it. */
function answerFeedback(recorder: Recorder<WithGitHub>, task: GitHubTask): void {
  const { id, repo } = task.spec;
  const delivery = featureOf(recorder.state, repo)?.delivery;
  const label = isSimulated(recorder.state, task) && '_The engineer is simulated._';
  const body = paragraphs(`**${task.agent ?? 'Bloom'}:**`, task.summary, label);
  if (delivery && task.summary) post(recorder, delivery, { key: `answer-${id}`, body });
}

function imageOf({ title, url }: { title: string; url?: string | null }): string {
  const name = oneLine(title).replace(/[[\]\\]/g, '\\$&');
  return url ? `![${name}](<${url.replace(/[<>\s]/g, encodeURIComponent)}>)` : name;
}

/** The author of a pull request hears on it why their work came back. */
function tellAuthor(recorder: Recorder<WithGitHub>, task: GitHubTask): void {
  const feedback = task.feedback.at(-1);
  if (!feedback || feedback.reason === 'review') return;
  const pull = openPull(task);
  if (!pull?.author && task.written === undefined) return;
  post(recorder, task.spec.id, {
    key: `back-${pull?.head ?? token(task.written + feedback.text)}-${feedback.reason}`,
    body: paragraphs(
      pull ? 'This cannot be merged as it is.' : 'This is not signed off as it is.',
      codeBlock(excerptOf(feedback.text, 4000)),
      !pull &&
        `To hand it in again, say what has changed in a comment, and add the label ${code('status:in-review')}.`,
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
function postVerdicts(recorder: Recorder<WithGitHub>, id: string): void {
  const task = taskOf(recorder.state, id);
  const { panel, reviews, reviewed, work } = task;
  const sha = openPull(task)?.head;
  if (!isPublished(task) && !isDeliverable(task)) return;
  const review = (isDeliverable(task) || reviewed?.head === work?.head) && reviews.at(-1);
  if (review)
    post(recorder, id, { key: `review-${reviewed?.count}`, sha, body: describeReview(review) });
  if (!panel || panel.head !== work?.head || isReviewing(panel)) return;
  const findings = panel.results.flatMap(({ role, findings }) =>
    findings.map((finding) => ({ ...finding, text: `**${role}:** ${finding.text}` })),
  );
  const body = `### Specialists\n\n${describePanel(panel.results)}`;
  post(recorder, id, { key: `panel-${panel.head}`, sha, body, findings });
}

function involvesPerson(state: WithGitHub, task: GitHubTask): boolean {
  if (task.assignedTo && isPerson(state.settings, task.assignedTo)) return true;
  return Boolean(openPull(task)?.author) || reviewersFor(state, task).length > 0;
}

const describe = ({ title, path, decision }: OnRecord) =>
  `**${oneLine(title)}**${path ? ` (${code(path)})` : ''}: ${oneLine(decision)}`;

function howToHandIn(task: GitHubTask, issue: number): string {
  const byPull = `open a pull request whose description says ${code(`Closes #${issue}`)}`;
  const how =
    roleFor(task) === 'designer'
      ? `Put the design in a comment on this issue: words, pictures or links. Then add the label ${code('status:in-review')}. Bloom reads the comments of people with write access, and answers here. If the design is files in the repo, ${byPull} instead.`
      : `Push a branch, and ${byPull}. Bloom reviews it once it is no draft, and answers there.`;
  return paragraphs('### How to hand this in', how);
}

/** The last word on a pull request, or to an assignee, must not be a request for more work. */
function whyOver(task: GitHubTask): string {
  const why =
    task.phase === 'done'
      ? 'This task was finished another way'
      : task.retired
        ? 'The plan has changed, and no longer has this task'
        : 'This task was cancelled';
  const closing = openPullOrDraft(task) && isToClose(task);
  return `${why}, so nothing more is needed here.${closing ? ' Bloom closes this pull request, and leaves its branch as it is.' : ''}`;
}

/** What agents and models get in their prompt, people get on GitHub. */
export function briefPeople(recorder: Recorder<WithGitHub>): void {
  const { state } = recorder;
  if (!state.repos.some(({ github }) => github)) return;
  for (const task of allTasks(state)) {
    const { id } = task.spec;
    const pull = openPull(task);
    const place = pull ?? task.issue;
    if (!place) continue;
    const isAssigned = task.assignedTo !== undefined && isPerson(state.settings, task.assignedTo);
    const isOpen = task.github.synced.open === 'yes';
    const theirs = openPullOrDraft(task);
    if (isOver(task) && (theirs ?? (isAssigned && isOpen && task.phase === 'cancelled'))) {
      const { number } = theirs ?? place;
      post(recorder, id, { key: `over-${number}`, number, body: whyOver(task) });
    }
    if (isOver(task) || !involvesPerson(state, task)) continue;
    if (isAssigned && !pull && task.phase === 'waiting')
      post(recorder, id, { key: 'hand-in', body: howToHandIn(task, place.number) });
    const binding = decisionsFor(state, task);
    if (binding.length === 0) continue;
    const keys = binding.map(({ key }) => key).sort();
    post(recorder, task.spec.id, {
      key: `decisions-${place.number}-${token(keys.join())}`,
      body: paragraphs('### Decisions that bind this work', bullets(binding.map(describe))),
    });
  }
}
