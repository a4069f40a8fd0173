import { demand } from './accounts.ts';
import { created, found, paged, refuse } from './replies.ts';

const latest = (records, name) => [...new Map(records.map((each) => [each[name], each])).values()];
const commitOf = (repo, ref) => repo.branches.get(ref) ?? ref;
const runsOn = (repo, sha) => repo.runs.filter((run) => run.head_sha === sha);
const statusesOn = (repo, sha) =>
  latest(
    repo.statuses.filter((each) => each.sha === sha),
    'context',
  );

/** Whether each check on a commit has passed, as `[name, passed]`. */
export const resultsOn = (repo, sha) => [
  ...latest(runsOn(repo, sha), 'name').map((run) => [
    run.name,
    ['success', 'neutral', 'skipped'].includes(run.conclusion),
  ]),
  ...statusesOn(repo, sha).map((status) => [status.context, status.state === 'success']),
];

const without = (record, ...names) =>
  Object.fromEntries(Object.entries(record).filter(([name]) => !names.includes(name)));
const runView = (run) => without(run, 'annotations', 'log', 'suite');
const runOf = (repo, id) => found(repo.runs.find((run) => run.id === id));

/** A run with a `log` is a job of GitHub Actions. It replaces one of its name only in its own `suite`. */
export function addRun(
  world,
  repo,
  {
    name,
    sha,
    conclusion,
    title = null,
    summary = null,
    text = null,
    annotations = [],
    log,
    suite = 1,
  },
) {
  const id = world.nextId();
  const slug = log === undefined ? 'ci' : 'github-actions';
  const run = {
    id,
    name,
    head_sha: sha,
    status: conclusion ? 'completed' : 'in_progress',
    conclusion: conclusion ?? null,
    html_url: `${repo.url}/runs/${id}`,
    app: { slug },
    output: { title, summary, text, annotations_count: annotations.length },
    annotations,
    log,
    suite,
  };
  repo.runs.push(run);
  world.emit(repo, `${slug}[bot]`, 'check_run', {
    action: conclusion ? 'completed' : 'created',
    check_run: runView(run),
  });
}

export const checkOperations = {
  'checks/list-for-ref'({ repo, ref, filter = 'latest' }) {
    const all = runsOn(repo, commitOf(repo, ref));
    const runs =
      filter === 'latest'
        ? [...new Map(all.map((run) => [`${run.suite} ${run.name}`, run])).values()]
        : all;
    return paged(runs, runView, (check_runs) => ({ total_count: runs.length, check_runs }));
  },

  'checks/list-annotations': ({ repo, check_run_id }) =>
    paged(runOf(repo, check_run_id).annotations),

  'actions/download-job-logs-for-workflow-run'({ world, repo, caller, job_id }) {
    if (caller.app && !caller.app.permissions.actions)
      refuse(403, 'Resource not accessible by integration');
    world.downloads.set(`/_logs/${job_id}`, found(runOf(repo, job_id).log));
    return { status: 302, headers: { location: `${world.url}/_logs/${job_id}` } };
  },

  'repos/get-combined-status-for-ref'({ repo, ref }) {
    const sha = commitOf(repo, ref);
    const all = statusesOn(repo, sha);
    const some = (...states) => all.some(({ state }) => states.includes(state));
    const state = some('failure', 'error')
      ? 'failure'
      : some('pending') || all.length === 0
        ? 'pending'
        : 'success';
    return paged(
      all,
      (status) => without(status, 'sha'),
      (statuses) => ({ state, sha, total_count: all.length, statuses }),
    );
  },

  'repos/create-commit-status'(request) {
    demand(request, 'write', 'statuses');
    const { world, repo, caller, sha, body } = request;
    const status = {
      id: world.nextId(),
      context: 'default',
      description: null,
      target_url: null,
      ...body,
    };
    repo.statuses.push({ ...status, sha });
    world.emit(repo, caller.login, 'status', { ...status, sha });
    return created(status);
  },
};
