import type { BindingDecision, DecisionView } from '@bloom/contracts';
import type { Next } from '../../kernel/process.ts';
import { some } from '../../kernel/wording.ts';
import { questionFor } from '../../records/questions/questions.ts';
import { engineerOf } from '../../work/tasks/engineer.ts';
import { pathsOverlap } from '../../work/tasks/paths.ts';
import type { Task } from '../../work/tasks/state.ts';
import { recordKey, type WithDecisions } from './state.ts';

export type OnRecord = Omit<DecisionView, 'builtOn'>;

/** Every record. One that a person wrote is superseded by the edge alone, as its file is left be. */
export function onRecord({ decisions }: WithDecisions): OnRecord[] {
  const unlanded = { id: null, path: null, format: 'bloom' } as const;
  const all = [
    ...decisions.byRepo.flatMap(({ repo, records }) => records.map((each) => ({ ...each, repo }))),
    ...decisions.accepted.map(({ repo, record }) => ({ ...record, ...unlanded, repo })),
  ].map((record) => ({ ...record, key: recordKey(record.repo, record) }));
  const successors = new Map(
    all
      .filter(({ status }) => status !== 'proposed')
      .flatMap(({ repo, key, supersedes }) => supersedes.map((id) => [`${repo} ${id}`, key])),
  );
  return all.map((record) => {
    const supersededBy = successors.get(`${record.repo} ${record.id}`) ?? null;
    return { ...record, supersededBy, status: supersededBy ? 'superseded' : record.status };
  });
}

export const inForce = (state: WithDecisions) =>
  onRecord(state).filter(({ status }) => status === 'accepted');

/** Requirements and tasks are numbered by project, and projects share repos. */
export const namesOurs = ({ id }: WithDecisions, { derivesFrom }: OnRecord) =>
  (derivesFrom?.project ?? id) === id;

/** The accepted decisions that affect a task's paths or requirements. */
export function decisionsFor(state: WithDecisions, { spec, work }: Task): OnRecord[] {
  const paths = [...spec.paths, ...(work?.files ?? [])];
  return inForce(state).filter((record) => {
    const { repo, affects, motivates } = record;
    if (repo !== spec.repo) return false;
    const served = affects.requirements.some((id) => spec.requirements.includes(id));
    const named = namesOurs(state, record) && (served || motivates.includes(spec.id));
    return named || pathsOverlap(affects.paths, paths);
  });
}

/** A task waits while its own approval may be about to replace a decision that binds it. */
export function decisionWait(state: WithDecisions, task: Task): Next<WithDecisions> {
  const { sought, draft } = state.decisions;
  const at = sought.findLastIndex(({ tasks }) => tasks.includes(task.spec.id));
  if (at < 0 || task.spec.doneBy !== 'agent' || !engineerOf(state, task)) return;
  // Until its approval has been weighed, any of them may go.
  const replaced = at === 0 ? draft?.supersedes : undefined;
  const doubted = decisionsFor(state, task).find(
    ({ id }) => id && (replaced?.includes(id) ?? true),
  );
  if (!doubted) return;
  const asked = questionFor(state, { kind: 'decision' });
  const remedy = asked ? ` Answer ${asked.question}.` : '';
  return {
    wait: `Waiting to learn whether decision ${doubted.id}, which binds it, is superseded.${remedy}`,
  };
}

export const bindingKeys = (state: WithDecisions, task: Task) =>
  decisionsFor(state, task).map(({ key }) => key);

export const asBinding = ({ id, title, decision, consequences }: OnRecord): BindingDecision => ({
  id,
  title,
  decision,
  consequences,
});

export const builtOn = ({ history }: WithDecisions, key: string) => [
  ...new Set(
    history.landings.filter(({ decisions }) => decisions.includes(key)).map(({ task }) => task),
  ),
];

export const describeBuiltOn = (state: WithDecisions, key: string) =>
  `Built on that: ${some(builtOn(state, key), 50) || 'no task of this project'}.`;

/** The status moves that replacing these calls for. A person's file is left be. */
export const supersedingMoves = (replaced: readonly OnRecord[]) =>
  replaced.flatMap(({ path, format, status }) =>
    path && format === 'bloom' && status === 'accepted'
      ? ({ path, to: 'superseded' } as const)
      : [],
  );
