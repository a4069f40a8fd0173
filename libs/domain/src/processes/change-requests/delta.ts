import { type Requirement, type Revision, slug, TaskSpec, token } from '@bloom/contracts';
import { oneLine } from '../../kernel/wording.ts';
import { isOver, type Task, unusedTaskId } from '../../work/tasks/state.ts';
import { isInPlan, type Lineage, lineages, REMOVAL } from './lineage.ts';
import type { WithProposal } from './state.ts';

/** What it takes to get from the project as it is to a revision. Empty once that has been applied. */
export interface Delta {
  requirements: Record<'added' | 'changed' | 'dropped', Requirement[]>;
  add: TaskSpec[];
  update: TaskSpec[];
  retire: string[];
  /** Work in progress that is closed, or that starts again on its branch. */
  closes: string[];
  restarts: string[];
  /** A rework or removal task for each piece of merged work that is touched. */
  followUps: TaskSpec[];
}

const ASKED = ['instructions', 'acceptanceCriteria', 'requirements'] as const;
const PLANNED = [...ASKED, 'title', 'dependsOn', 'kind', 'paths', 'milestone'] as const;

const differ = (a: TaskSpec, b: TaskSpec, fields: readonly (keyof TaskSpec)[]) =>
  fields.some((field) => JSON.stringify(a[field]) !== JSON.stringify(b[field]));

function requirementsDelta(old: Requirement[], next: Requirement[]): Delta['requirements'] {
  const texts = new Map(old.map(({ id, text }) => [id, oneLine(text)]));
  return {
    added: next.filter(({ id }) => !texts.has(id)),
    changed: next.filter(({ id, text }) => texts.has(id) && texts.get(id) !== oneLine(text)),
    dropped: old.filter(({ id }) => !next.some((other) => other.id === id)),
  };
}

/** The wanted tasks under the ids that they already have: by id, else by title. */
function underKnownIds(known: Map<string, Lineage>, wanted: readonly TaskSpec[]): TaskSpec[] {
  const ids = new Set(wanted.map(({ id }) => id));
  const spare = [...known.values()].filter((each) => isInPlan(each) && !ids.has(each.root.spec.id));
  const renamed = new Map<string, string>();
  for (const { id, title } of wanted.filter((spec) => !known.has(spec.id))) {
    const index = spare.findIndex(({ root }) => slug(root.spec.title, 200) === slug(title, 200));
    const [match] = index < 0 ? [] : spare.splice(index, 1);
    if (match) renamed.set(id, match.root.spec.id);
  }
  const rename = (id: string) => renamed.get(id) ?? id;
  return wanted.map((spec) => ({
    ...spec,
    id: rename(spec.id),
    dependsOn: spec.dependsOn.map(rename),
  }));
}

const asRework = ({ root }: Lineage, wanted: TaskSpec, id: string): TaskSpec => ({
  ...wanted,
  id,
  title: `Rework: ${root.spec.title}`,
  repo: root.spec.repo,
  follows: root.spec.id,
});

function removalOf(state: WithProposal, { root: { spec } }: Lineage, merged: Task): TaskSpec {
  const title = oneLine(spec.title);
  return TaskSpec.parse({
    id: unusedTaskId(state, `remove-${spec.id}`.slice(0, 190)),
    title: `Remove: ${spec.title}`,
    instructions: `The product no longer needs what "${title}" built. Remove it, with its tests and docs, and keep whatever else has come to rely on it working.`,
    acceptanceCriteria: [`What "${title}" built is gone, but for parts that other features use.`],
    ...{ kind: REMOVAL, dependsOn: [merged.spec.id], paths: merged.spec.paths },
    ...{ milestone: spec.milestone, repo: spec.repo, follows: spec.id },
  });
}

export function deltaOf(state: WithProposal, { prd, plan }: Revision): Delta {
  const known = lineages(state);
  const wanted = new Map(underKnownIds(known, plan.tasks).map((spec) => [spec.id, spec]));
  const requirements = requirementsDelta(state.plan.prd?.requirements ?? [], prd.requirements);
  const delta: Delta = {
    requirements,
    add: [],
    update: [],
    retire: [],
    closes: [],
    restarts: [],
    followUps: [],
  };
  const among = (list: Requirement[]) => (id: string) => list.some((each) => each.id === id);
  const isDropped = among(requirements.dropped);
  const isAffected = ({ spec }: Task) =>
    spec.requirements.some(among([...requirements.changed, ...requirements.dropped]));
  const retire = ({ spec, startedAt, draftPull }: Task) => {
    delta.retire.push(spec.id);
    if (startedAt || draftPull) delta.closes.push(spec.id);
  };

  // First what becomes of merged work, since whatever depends on it must wait for its rework.
  const successors = new Map<string, string>();
  for (const [id, lineage] of known) {
    const { root, head, merged } = lineage;
    const spec = wanted.get(id);
    const pending = !isOver(head);
    successors.set(id, head.spec.id);
    if (!merged) {
      if (!spec && pending && !root.adoptedAt) retire(head);
      continue;
    }
    const served = head.spec.requirements;
    const orphaned = served.length > 0 && served.every(isDropped) && !spec?.requirements.length;
    const revived = spec && head.spec.kind === REMOVAL;
    const touched = !pending && (isAffected(head) || (spec && differ(spec, head.spec, ASKED)));
    if (!orphaned && !revived && !touched) continue;

    if (pending) retire(head);
    wanted.delete(id);
    if (orphaned && !lineage.stands) continue;
    const kept = { ...head.spec, dependsOn: [], requirements: served.filter((r) => !isDropped(r)) };
    const followUp = orphaned
      ? removalOf(state, lineage, merged)
      : asRework(lineage, spec ?? kept, unusedTaskId(state, `rework-${id}`.slice(0, 190)));
    successors.set(id, followUp.id);
    delta.followUps.push(followUp);
  }

  const wired = (spec: TaskSpec): TaskSpec => {
    const before =
      spec.follows === undefined ? undefined : known.get(spec.follows)?.merged?.spec.id;
    const after = spec.kind === REMOVAL ? [] : spec.dependsOn.map((id) => successors.get(id) ?? id);
    return { ...spec, dependsOn: [...new Set([...(before ? [before] : []), ...after])] };
  };
  delta.followUps = delta.followUps.map(wired);

  for (const [id, spec] of wanted) {
    const lineage = known.get(id);
    if (!lineage || lineage.head.phase === 'cancelled') {
      delta.add.push(wired({ ...spec, repo: state.repos[0]?.source.name }));
      continue;
    }
    const { head } = lineage;
    if (isOver(head)) continue;
    const next = wired(
      head.spec.follows ? asRework(lineage, spec, head.spec.id) : { ...spec, repo: head.spec.repo },
    );
    if (differ(next, head.spec, PLANNED)) delta.update.push(next);
    const gained = next.dependsOn.some((other) => !head.spec.dependsOn.includes(other));
    const outdated = gained || isAffected(head) || differ(next, head.spec, ASKED);
    if (head.phase === 'active' && outdated) delta.restarts.push(head.spec.id);
  }
  return delta;
}

export const changesTasks = ({ add, update, retire, restarts, followUps }: Delta) =>
  [add, update, retire, restarts, followUps].some((list) => list.length > 0);

/** Differs whenever the owner would be approving something else. */
export const fingerprintOf = (delta: Delta) => token(JSON.stringify(delta));
