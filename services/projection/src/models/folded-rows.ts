import type { LandingView, ProjectView, Repo } from '@bloom/contracts';
import {
  changedTaskViews,
  configurationOf,
  costView,
  decisionViews,
  filedOf,
  findTask,
  landingViews,
  type ProjectState,
  projectView,
  repoOf,
  reportView,
  taskViews,
  workflowView,
  workspaceViews,
} from '@bloom/domain';
import { keyOf } from '../database/schema.ts';
import type { Fold } from './fold.ts';
import { marksOf } from './marks.ts';
import { type Row, rowOf } from './rows.ts';

export const FOLDED_TABLES = [
  'projects',
  'tasks',
  'costs',
  'workflows',
  'settings',
  'repos',
  'prds',
  'decisions',
  'landings',
  'marks',
  'workspaces',
  'reports',
] as const;

export type FoldedRows = Record<(typeof FOLDED_TABLES)[number], Row[]>;

/** A row of `repos`: what it takes to ask a host about a repo, and to read its answer. */
export interface RepoRow {
  repo: Repo;
  url: string | null;
  project: { id: string; name: string; simulated: string[] };
  owner: string;
  createdAt: string;
  /** The branches that changes have landed on, the latest first. */
  targets: string[];
  /** Landings whose copies git must find: pull requests, and those that have no fingerprints. */
  merged: { commit: string; head: string }[];
  /** The pull requests that landed whole features. */
  features: { commit: string; head: string }[];
}

/** A fold, and the rows that were made from it. */
export interface Written {
  fold: Fold;
  rows: FoldedRows;
}

/** The rows of `earlier`, with those that have changed put in their places. */
function patched(earlier: readonly Row[], changed: readonly Row[]): Row[] {
  const rows = [...earlier];
  for (const row of changed) rows[row.place] = row;
  return rows;
}

function repoRows(
  state: ProjectState,
  view: ProjectView,
  landings: readonly LandingView[],
): RepoRow[] {
  const { id, name, simulated, owner, createdAt } = view;
  const project = { id, name, simulated };
  const fingerprinted = new Set(
    state.history.landings.flatMap(({ commit, fingerprints }) => (fingerprints ? commit : [])),
  );
  return state.repos.flatMap(({ source: { name, url = null } }) => {
    const repo = repoOf(state, name);
    if (!repo) return [];
    const own = landings.filter((landing) => landing.repo === name);
    const targets = [...new Set(own.map(({ target }) => target).reverse())];
    const taskOf = ({ task }: LandingView) => findTask(state, task.id);
    const heads = (isWanted: (landing: LandingView) => unknown) =>
      own.filter(isWanted).flatMap(({ commit, head }) => (head ? { commit, head } : []));
    // GitHub may rebase a feature's pull request, and with it the commits of its tasks.
    const merged = heads(
      (it) => it.pull ?? (repo.github && taskOf(it)?.gatheredOn) ?? !fingerprinted.has(it.commit),
    );
    const features = heads((it) => it.pull && taskOf(it)?.duty === 'deliver');
    return { repo, url, project, owner, createdAt, targets, merged, features };
  });
}

/** With `earlier`, only the tasks that have changed since are looked at. */
export function rowsOf(fold: Fold, earlier?: Written): FoldedRows {
  const { state, first } = fold;
  const { id, guidance } = state;
  const run = state.runs.lifecycle;
  // Deleted, and not started again.
  if (state.createdAt === null) {
    return Object.fromEntries(FOLDED_TABLES.map((table) => [table, [] as Row[]])) as FoldedRows;
  }
  const one = (view: object) => [rowOf(id, id, first, view)];
  const list = <View extends object>(views: readonly View[], nameOf: (view: View) => string) =>
    views.map((view, index) => rowOf(id, nameOf(view), index, view));
  const since = earlier?.fold.first === first ? earlier : undefined;
  const tasks = since ? changedTaskViews(since.fold.state, state) : taskViews(state);
  const view = projectView(state);
  const landings = landingViews(state);
  return {
    projects: one(view),
    tasks: patched(
      since?.rows.tasks ?? [],
      tasks.map((task) => rowOf(id, task.id, task.order, task)),
    ),
    costs: one({ ...costView(state), overTime: fold.spending }),
    workflows: one({ ...workflowView(state), definition: run?.graph ?? null }),
    settings: one({ ...configurationOf(state), guidance, filed: filedOf(state) }),
    repos: list(repoRows(state, view, landings), ({ repo }) => repo.name),
    prds: fold.prds.map((prd, index) => rowOf(id, String(index), index, prd)),
    // Not by key: a copied record has the key of its original.
    decisions: decisionViews(state).map((view, index) => rowOf(id, String(index), index, view)),
    reports: one(reportView(state)),
    landings: landings.map((landing, index) => ({
      ...rowOf(id, String(index), index, landing),
      status: keyOf(landing.task.id),
    })),
    workspaces: workspaceViews(state).map((view) =>
      rowOf(id, view.id, fold.workspaces[view.id] ?? first, view),
    ),
    marks: [...marksOf(fold, landings)].map(([mark, view]) => rowOf(id, mark, 0, view)),
  };
}
