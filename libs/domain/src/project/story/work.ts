// A task's way from its start to its commit.
import type { Feedback } from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import { bullets, code, count, paragraphs } from '../../kernel/wording.ts';
import { findTask, openPull } from '../../work/tasks/state.ts';
import { withCaveats } from '../../work/tasks/summary.ts';
import { bad, good, plain, say, type Tellers, warning, withoutInstructions } from './sentences.ts';

/** To follow "as". Work that goes back for another reason is told of by the answer that sent it. */
const SETBACKS: Partial<Record<Feedback['reason'], string>> = {
  setup_failed: 'the repo could not be set up',
  failed: 'the agent did not finish',
  no_change: 'the agent had changed nothing',
  unsafe_commit: 'the gate refused it',
  ignored_files: 'it needs files that git ignores',
  verify_failed: 'the repo’s tests failed',
  no_failing_test: 'no test of its own fails without the fix',
  checks_failed: 'its checks on GitHub failed',
  comments: 'people had commented on it',
  conflict: 'it conflicts with what has landed since',
};
/** With these, the feedback is what a program printed. */
const PRINTED: Feedback['reason'][] = ['setup_failed', 'verify_failed', 'checks_failed'];

const SPECIALTIES = { architecture: 'architecture', security: 'security', qa: 'QA' };

export const ofWork: Tellers = {
  TaskAssigned: ({ task, agent }, scene) =>
    scene.actor.kind === 'person' &&
    scene.earlier.length === 0 &&
    plain(say`${scene.who} gave ${scene.task(task)} to ${agent}.`),
  TaskStarted: ({ task, agent }, scene) =>
    agent !== null && plain(say`${scene.agent(agent)} began ${scene.task(task)}.`),
  WorkHandedIn({ task }, scene) {
    const done = findTask(scene.after, task);
    const isAgain = Boolean(done?.feedback.length);
    const sentence = say`${scene.agent(done?.agent)} handed in ${scene.task(task)}${isAgain ? ' again' : ''}.`;
    return plain(sentence, done && ((isAgain && done.reply) || withCaveats(done)));
  },
  WorkVerified: ({ task, verification }, scene) =>
    verification.outcome === 'flaky' &&
    warning(say`The repo’s tests failed on ${scene.task(task)}, and then passed with no change.`),
  WorkSentBack({ task, feedback: { reason, text } }, scene) {
    if (reason === 'review' && scene.follows('WorkReviewed'))
      return warning(say`The reviewer sent ${scene.task(task)} back.`, text);
    const why = SETBACKS[reason];
    const evidence = PRINTED.includes(reason) ? evidenceBlock(text) : withoutInstructions(text);
    if (why) return warning(say`${scene.task(task)} went back, as ${why}.`, evidence);
    if (reason === 'answer' || scene.follows('QuestionAnswered')) return;
    return warning(say`${scene.who} sent ${scene.task(task)} back.`, text);
  },
  WorkReviewed: ({ task, review }, scene) =>
    review.approved && plain(say`The reviewer approved ${scene.task(task)}.`, review.summary),
  SpecialistReported({ task, result: { role, status, summary, findings } }, scene) {
    const [specialist, name] = [`The ${SPECIALTIES[role]} specialist`, scene.task(task)];
    if (status === 'failed') return warning(say`${specialist} could not review ${name}.`, summary);
    if (status !== 'reviewed') return;
    if (findings.length === 0) return plain(say`${specialist} found no fault in ${name}.`, summary);
    const found = paragraphs(summary, bullets(findings.map(({ text }) => text)));
    return warning(say`${specialist} had ${count(findings.length, 'finding')} on ${name}.`, found);
  },
  ReviewOverruled: ({ task, by }, scene) =>
    warning(say`${scene.person(by)} accepted ${scene.task(task)}, though the reviewer had not.`),
  WorkSignedOff: ({ task, by }, scene) =>
    good(say`${scene.person(by)} approved ${scene.task(task)}.`),
  GateAnswered: ({ task, allowed, by }, scene) =>
    allowed.length > 0 &&
    warning(
      say`${scene.person(by)} let ${count(allowed.length, 'file')} of ${scene.task(task)} through the gate.`,
      bullets(allowed.map(code)),
    ),
  WorkParked: ({ task }, scene) =>
    warning(say`${scene.task(task)} had to wait, as the repo’s tests fail without it too.`),
  StudiesDrawn: ({ task, design }, scene) =>
    plain(
      say`The Designer drew ${String(design.studies.length)} studies for ${scene.task(task)}.`,
      design.reason,
    ),
  DeliverableSubmitted: ({ task, text }, scene) =>
    plain(say`A person handed in ${scene.task(task)}.`, text),
  DeliverableSignedOff: ({ task, study, by }, scene) =>
    good(
      say`${scene.person(by)} approved ${scene.task(task)}${study ? `, and chose study ${study}` : ''}.`,
    ),

  ChangeLanded({ change: id, commit: hash }, scene) {
    const { change } = scene.before.delivery.changes[id] ?? {};
    if (!change) return;
    const { task, content, target, repo } = change;
    const [branch, commit] = [code(target), scene.commit(hash, repo.name)];
    if (task !== undefined)
      return good(say`${scene.task(task)} landed on ${branch}, as ${commit}.`);
    if (content.kind === 'catch_up') return plain(`Bloom brought ${branch} up to date.`);
    const what =
      content.kind !== 'decision'
        ? 'the PRD'
        : content.record
          ? 'the decision'
          : 'a decision’s new status';
    return plain(say`Bloom committed ${what} to ${branch}, as ${commit}.`);
  },
  FeatureBegan: ({ branch }) =>
    plain(`The work is to gather on ${code(branch)}, and land as one change.`),
  FeatureMoved: ({ head }) =>
    plain(`A person added ${code(head.slice(0, 8))} to the feature’s branch.`),
  TaskDone({ task, how }, scene) {
    if (how === 'declared') return good(say`${scene.who} marked ${scene.task(task)} as done.`);
    return (
      how === 'nothing_to_merge' && good(say`${scene.task(task)} is done, with nothing to merge.`)
    );
  },
  TaskBlocked: ({ task, reason }, scene) =>
    bad(say`${scene.task(task)} stopped, and needed a person.`, withoutInstructions(reason)),
  TaskFlagged: ({ task }, scene) => warning(say`${scene.task(task)} had stalled.`),
  TaskReset: ({ task }, scene) =>
    !scene.follows('QuestionAnswered', 'WorkSentBack') &&
    plain(say`${scene.who} had ${scene.task(task)} start again.`),
  TaskCancelled: ({ task, retired }, scene) =>
    retired
      ? plain(say`${scene.task(task)} was dropped from the plan.`)
      : warning(say`${scene.who} cancelled ${scene.task(task)}.`),
  RevertRequested: ({ reverts }, scene) =>
    warning(say`${scene.who} asked to revert ${scene.task(reverts)}.`),
  NoteAdded: ({ task, text, author }, scene) =>
    !['bloom', 'product-owner'].includes(author) &&
    plain(say`${scene.who} left a note on ${scene.task(task)}.`, text),

  IssueAdopted: ({ issue, by }, scene) =>
    plain(say`${by} made a task of ${scene.link('issue', issue)}.`),
  IssueMoved: ({ task, state }, scene) =>
    plain(say`The issue of ${scene.task(task)} was ${state === 'open' ? 'reopened' : 'closed'}.`),
  WorkPublished: ({ task, pull }, scene) =>
    !openPull(findTask(scene.before, task) ?? {}) &&
    plain(say`Bloom opened ${scene.link('pull request', pull)} for ${scene.task(task)}.`),
  PullRequestLinked: ({ task, pull, author }, scene) =>
    plain(say`${author} opened ${scene.link('pull request', pull)} for ${scene.task(task)}.`),
  WorkPushed: ({ task }, scene) =>
    plain(say`A person pushed to the pull request of ${scene.task(task)}.`),
  PullRequestUpdated: ({ task, head }, scene) =>
    head !== null &&
    plain(say`Bloom merged the mended base into the pull request of ${scene.task(task)}.`),
  ChecksExcused: ({ task, by }, scene) =>
    warning(
      say`${scene.person(by)} accepted ${scene.task(task)}, though its checks on GitHub fail.`,
    ),
  PullRequestEnded({ task, pull, commit, target }, scene) {
    const [name, link] = [scene.task(task), scene.link('pull request', pull)];
    if (!commit) return warning(say`A person closed ${link}, without merging ${name}.`);
    const landed = scene.commit(commit, findTask(scene.after, task)?.spec.repo);
    return good(say`A person merged ${link}, so ${name} landed on ${code(target)}, as ${landed}.`);
  },
};
