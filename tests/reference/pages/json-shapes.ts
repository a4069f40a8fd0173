// What each command prints with `--json`. Programs rely on these fields, so none may be removed.

const each = (names: string, shape: string) =>
  Object.fromEntries(names.split(', ').map((name) => [name, shape]));

const CHECKS =
  '`{ok, checks: [{name, status, detail}]}`, where `status` is `ok`, `warning` or `problem`';
const TOKEN = 'name, readOnly, createdAt, expiresAt, lastUsedAt';
const MEMBER = '{account, role, email, name, githubLogin}';
const CREDENTIAL = '{name, scope, use, updatedAt}';

export const JSON_SHAPES = {
  ...each('doctor, runtime readiness', CHECKS),
  ...each('sandbox allow-unconfined, sandbox forbid-unconfined', '`{unconfined}`'),

  ...each('new, resume, archive', 'the project'),
  say: '`{project, replies: [message]}`',
  chat: '`[message]`',
  ...each('approve, answer, ask', 'the question'),
  questions: '`[question]`',
  projects: '`[project]`',
  status:
    'the project, with `caveats: [{task, text}]`, or an array where several projects fit. `--at` adds `asOf` and `tasks: [task]`',
  pause: 'the project or, with `--all`, `[project]`',
  delete: '`{id, name, position, unmerged, onDisk}`',
  cost: 'the cost, or an array where several projects fit',
  budget:
    '`{project, budgetUsd, spentUsd, budgetTokens, unpricedTokens}`, and `dailyBudgetUsd` when it is set',
  'github connect': '`{repo, branch, binding, pollSeconds, warnings}`',
  events: 'one event a line',

  ...each('report, check', 'the report or, with no project, `[report]`'),
  'check show': "the requirement, with each check's `text`, and `saved: [path]`",
  'check add':
    '`{project, requirement, name, stays, outcome, position}`, where `outcome` is `added`, `replaced` or `unchanged`',
  'check skip': '`{project, requirement, why, retired, position}`',
  'check export': '`{folder, script, checks: [{project, requirement, name, path}], leftOut}`',

  why: '`{repo, path, line, text, reasons: [{kind, lines, commit, landing}]}`, where `kind` is `task`, `document`, `outside`, `unmerged`, `uncommitted`, `unseen` or `unrecorded`. With `--task`, `{task, waitsFor, landings}`',
  diff: '`{repos: [{repo, featureBranch, patches: [{base, patch}], cut, files, total, lost}]}`',
  explain:
    '`{id, status, repo, branch, commit, model, simulated, steps, answer, sources: [{path, from, to}], problem, cost}`',
  decisions: '`[decision]` or, with `--graph`, `{nodes, edges, coverage}`',
  memory: '`[{repo, name, entries: [{id, kind, source, at}]}]`',
  ...each('memory add, memory accept, memory remove', 'the entry, with `repo`'),

  create: '`{name, folder, created}`',
  ...each(
    'refine, plan, generate',
    '`{file, outcome, proposed, diff, reply}`, where `outcome` is `written`, `unchanged`, `shown` or `set_aside`',
  ),
  import: '`{file, source, format, tag, repo, branch, tasks, done, warnings}`',
  validate: '`{file, valid, tasks, problems: [{severity, file, line, column, message, hint}]}`',
  run: 'the project, with `tasks: [task]`',

  ...each('list, next', '`[task]`'),
  show: "the task or, with `--plan`, an array of each task's `spec`",
  logs: '`[entry]` or, with `--follow`, one entry a line',
  ...each('assign, done, block, note, reset, cancel', 'the task'),
  revert: 'the new task or, with `--all`, the project',

  'mcp connect': '`{name, transport, url, socket, token, command, warning}`',
  'mcp regenerate': '`{name, token}`',

  init: '`{root, created}`',
  config:
    '`{root, settings: {<key>: {value, from}}, warnings}` or, with `--project`, `{project, settings: {<key>: value}}`',
  ...each('config set, config apply', '`{project, changed, kept, warnings}`'),
  'config set-protocol': '`{gitProtocol, file}`',
  ...each('repo clone, repo add, repo create', 'the repo'),
  'repo list': '`[repo]`',
  'repo sync':
    '`[{name, outcome, detail}]`, where `outcome` is `cloned`, `fetched`, `local` or `failed`',
  'repo remove': '`{name, deleted, destroyed}`',
  'repo worktree add': '`{branch, path, created}`',
  'repo worktree list': '`[{branch, path}]`',
  'repo worktree remove': '`{branch, path, destroyed}`',

  open: '`{url}`',
  account: '`{id, email, name, githubLogin, operator, chatUsers}`',
  'sign-out': '`{signedOut}`',
  link: '`{code, expiresAt}`',
  unlink: '`[{channel, user}]`',
  'token create': `\`{${TOKEN}, token}\``,
  'token list': `\`[{${TOKEN}}]\``,
  'token revoke': '`{name, revoked}`',
  'member add': `\`${MEMBER}\``,
  'member list': `\`[${MEMBER}]\``,
  'member remove': '`{position}`',
  'credential set': `\`${CREDENTIAL}\``,
  'credential list': `\`[${CREDENTIAL}]\``,
  'credential remove': '`{name, removed}`',
  'credential rotate-key': '`{credentials, unreadable, keptIn}`',
};
