// The PRD, the plan and the decisions.
import type { Mention, Prd } from '@bloom/contracts';
import { bullets, count, oneLine } from '../../kernel/wording.ts';
import { isReworded } from '../../processes/acceptance/state.ts';
import { type OnRecord, onRecord } from '../../processes/decisions/binding.ts';
import { findTask } from '../../work/tasks/state.ts';
import {
  good,
  list,
  plain,
  say,
  type Scene,
  type Tellers,
  warning,
  type Words,
} from './sentences.ts';

const approved = (what: Words, approval: { by: string; automatic: boolean }, scene: Scene) =>
  approval.automatic
    ? say`Bloom went ahead with ${what}, without asking.`
    : say`${scene.person(approval.by)} approved ${what}.`;

function changesOf(before: Prd, after: Prd): string {
  const find = (prd: Prd, id: string) => prd.requirements.find((each) => each.id === id);
  const kept = after.requirements.flatMap((now) => {
    const old = find(before, now.id);
    if (old && !isReworded(old, now)) return [];
    return `${now.id} ${old ? 'now reads' : 'is new'}: ${oneLine(now.text)}`;
  });
  const dropped = before.requirements.flatMap(({ id, text }) =>
    find(after, id) ? [] : `${id} is dropped: ${oneLine(text)}`,
  );
  return bullets([...kept, ...dropped]);
}

const decision = ({ key, title }: OnRecord): Mention => ({
  kind: 'decision',
  id: key,
  text: oneLine(title),
});

/** The records whose status this event changed, or that it brought. */
function movedBy({ before, after }: Scene): OnRecord[] {
  const statuses = new Map(onRecord(before).map(({ key, status }) => [key, status]));
  return onRecord(after).filter(({ key, status }) => statuses.get(key) !== status);
}

export const ofPlans: Tellers = {
  PrdApproved({ prd, revision, ...approval }, scene) {
    const earlier = scene.before.plan.prd;
    const text = earlier ? `revision ${revision} of the PRD` : 'the PRD';
    const sentence = approved({ kind: 'prd', id: String(revision), text }, approval, scene);
    return good(sentence, earlier ? changesOf(earlier, prd) : prd.summary);
  },
  PlanApproved({ summary, ...approval }, scene) {
    const { approved: again, prd } = scene.before.plan;
    const what = again ? 'the change of plan' : prd ? 'the plan' : 'the small fix';
    return good(approved(what, approval, scene), !again && summary);
  },
  TasksPlanned({ tasks }, scene) {
    // The fix for a failed check is told of with the finding that follows it.
    if (tasks[0]?.kind === 'fix' && scene.follows('JobSucceeded') && !scene.follows('PlanApproved'))
      return;
    const added = tasks.filter(({ id }) => !findTask(scene.before, id));
    const changed = tasks.filter((task) => !added.includes(task));
    const clause = (some: typeof tasks, verb: string) => {
      const start = some.length > 1 ? `${some.length} tasks were` : 'A task was';
      const names = list(some.map(({ id }) => scene.task(id)));
      return some.length > 0 ? [say`${start} ${verb}: ${names}.`] : [];
    };
    const [first, second] = [...clause(added, 'added'), ...clause(changed, 'changed')];
    return first !== undefined && plain(second ? [first, ' ', second] : first);
  },
  MilestoneFinished: ({ milestone }, scene) =>
    good(`The milestone ${scene.milestone(milestone)} was finished.`),
  MilestoneCutShort: ({ milestone, cancelled }, scene) =>
    warning(
      say`The milestone ${scene.milestone(milestone)} ended without ${list(cancelled.map((id) => scene.task(id)))}.`,
    ),

  DecisionAccepted({ record }, scene) {
    const moved = movedBy(scene);
    const accepted = moved.find(({ status }) => status === 'accepted');
    const replaced = moved.filter(({ status }) => status === 'superseded').map(decision);
    const instead = replaced.length > 0 ? say`, in place of ${list(replaced)}` : '';
    if (!accepted) return;
    const by = scene.before.questions.approvedBy.decision;
    const what = say`the decision ${decision(accepted)}${instead}`;
    return good(
      approved(what, { by: by ?? '', automatic: by === undefined }, scene),
      record.decision,
    );
  },
  DecisionsRead({ repo }, scene) {
    const moved = movedBy(scene);
    if (moved.length === 0) return;
    if (!scene.before.decisions.byRepo.some((read) => read.repo === repo))
      return plain(
        say`Bloom found ${count(moved.length, 'decision')} on record: ${list(moved.map(decision))}.`,
      );
    const news = moved.map((record) => {
      const standing = record.status === 'accepted' ? 'in force' : record.status;
      return say`${decision(record)} is ${standing}`;
    });
    return plain(say`The repo’s decisions changed: ${list(news)}.`);
  },
};
