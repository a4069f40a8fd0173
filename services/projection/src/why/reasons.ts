import {
  type Blame,
  type BlamedCommit,
  type BlamedLines,
  type Reason,
  likenessesOf,
} from '@bloom/contracts';
import type { RepoRow } from '../models/folded-rows.ts';
import { type Mark, markOf } from '../models/marks.ts';

export type Blamed = Extract<Blame, { outcome: 'blamed' }>;
type Project = RepoRow['project'];

/** A mark, with the project that holds it. */
export interface FoundMark extends Mark {
  mark: string;
  project: Project;
}

/** A reason, before its landing is read. */
export interface Attribution extends Omit<Reason, 'landing' | 'replacements'> {
  landing: string | null;
}

/** A squash may quote many changes' trailers, but only `Bloom-Change` tells one run from another. */
function trailerMark({ trailers: { change, task } }: BlamedCommit): string | null {
  if (change) return markOf('change', change);
  return task && markOf('task', task);
}

function likenessMarks({ fingerprints }: Blamed, commit: string): string[] {
  const fingerprint = fingerprints[commit];
  return fingerprint ? likenessesOf(fingerprint).map((each) => markOf('likeness', each)) : [];
}

/** Every mark that could explain these commits. */
export const marksFor = (blamed: Blamed): string[] =>
  Object.values(blamed.commits)
    .flatMap((each) => [
      markOf('commit', each.commit),
      markOf('head', each.commit),
      trailerMark(each) ?? [],
      likenessMarks(blamed, each.commit),
    ])
    .flat();

/** The log's word comes before any trailer, and the innermost change before those that carried it. */
function attribute(
  { wrote, through, landed }: BlamedLines,
  blamed: Blamed,
  marks: ReadonlyMap<string, FoundMark[]>,
  projects: readonly Project[],
): Omit<Attribution, 'lines'> {
  const none = { byTrailer: false, project: null, landing: null };
  if (wrote === null) return { kind: 'uncommitted', commit: null, ...none };
  const chain = [wrote, ...through, landed]
    .flatMap((id) => blamed.commits[id ?? ''] ?? [])
    .filter(
      ({ commit }) => commit === wrote || !marks.get(markOf('commit', commit))?.[0]?.isCatchUp,
    );
  const found = ({ project, landing }: FoundMark, commit: BlamedCommit, byTrailer: boolean) =>
    ({
      kind: landing === null ? 'document' : 'task',
      commit,
      byTrailer,
      project,
      landing,
    }) as const;

  for (const kind of ['commit', 'head'] as const) {
    // A head alone proves nothing of a line that reached the branch some other way.
    if (kind === 'head' && landed !== null) break;
    for (const commit of chain) {
      const [mark] = marks.get(markOf(kind, commit.commit)) ?? [];
      if (mark) return found(mark, commit, false);
    }
  }

  const claiming = chain.find(({ trailers }) => trailers.project !== null);
  if (!claiming) {
    // A rebase drops Bloom's merge, and its trailers with it, but keeps copies of what it merged.
    const [commit = null] = chain;
    const [alike] = likenessMarks(blamed, wrote).flatMap((mark) => marks.get(mark) ?? []);
    if (alike && commit && landed) return { ...found(alike, commit, false), byLikeness: true };
    return { kind: landed ? 'outside' : 'unmerged', commit, ...none };
  }
  const project = projects.find(({ id }) => id === claiming.trailers.project);
  if (!project) return { kind: 'unseen', commit: claiming, ...none };
  const mark = marks
    .get(trailerMark(claiming) ?? '')
    ?.find((each) => each.project.id === project.id);
  if (mark) return found(mark, claiming, true);
  return { kind: 'unrecorded', commit: claiming, ...none, project };
}

/** The lines, gathered by what explains them. */
export function attributions(
  blame: Blamed,
  found: readonly FoundMark[],
  projects: readonly Project[],
): Attribution[] {
  const marks = new Map<string, FoundMark[]>();
  for (const each of found) marks.set(each.mark, [...(marks.get(each.mark) ?? []), each]);

  const reasons = new Map<string, Attribution>();
  for (const range of blame.ranges.toSorted((one, other) => one.from - other.from)) {
    const reason = attribute(range, blame, marks, projects);
    const name = `${reason.kind} ${reason.commit?.commit}`;
    const gathered = reasons.get(name) ?? { ...reason, lines: [] };
    reasons.set(name, gathered);
    gathered.lines.push({ from: range.from, to: range.to, origin: range.origin });
  }
  return [...reasons.values()];
}
