import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { git, repoLocation } from '@bloom/git';
import { TEMPLATE } from '@bloom/plan-file';
import { findRoot, rootLayout } from '@bloom/settings';
import { print, UsageError } from '../terminal/index.ts';

const CONFIG = `# Settings for every project in this folder. \`bloom config\` shows those in force.

# default_agent: claude-code
# max_agents: 4
# merge: auto # or manual, to approve each merge
# budget_usd: 50 # for each project
# agents:
#   opencode: { acp: [opencode, acp] }

# \`bloom repo clone\`, \`add\` and \`create\` list repos here. Give each one its commands:
#   setup: npm ci # runs once in each new workspace
#   verify: npm test # must pass before a change is merged
repos: []
`;

const NEXT = `Next:
  bloom repo clone <url>   bring in a repo, or \`bloom repo add <path>\` for one that you have
  bloom create <name>      make a project's folder`;

/** Adds what is missing and changes nothing that is there, so it can be run again. */
export async function init(folder = '.'): Promise<void> {
  const root = resolve(folder);
  const outer = findRoot(root);
  if (outer !== null && outer !== root) {
    throw new UsageError(`${root} is inside the root ${outer}. Use that, or a folder outside it.`);
  }
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new UsageError(`${root} is a file. Name a folder.`);
  }
  const layout = rootLayout(root);
  const created: string[] = [];
  const ensure = (path: string, text?: string) => {
    if (existsSync(path)) return;
    mkdirSync(text === undefined ? path : dirname(path), { recursive: true });
    if (text !== undefined) writeFileSync(path, text, { flag: 'wx' });
    created.push(relative(root, path) + (text === undefined ? '/' : ''));
  };

  ensure(layout.config, CONFIG);
  ensure(layout.repos);
  for (const [name, text] of Object.entries(TEMPLATE)) ensure(join(layout.template, name), text);
  if (ignoreRepos(root)) created.push('.gitignore');
  if (!(await repoLocation(root))) {
    await git(root, ['init', '--quiet']);
    created.push('.git/');
  }

  print({ root, created }, () =>
    created.length === 0
      ? `${root} is already a root. Nothing changed.`
      : [`${root} is a root. Wrote:`, ...created.map((name) => `  ${name}`), '', NEXT].join('\n'),
  );
}

function ignoreRepos(root: string): boolean {
  const file = join(root, '.gitignore');
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (/^\uFEFF?\/?repos\/?\s*$/m.test(text)) return false;
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  appendFileSync(file, `${text === '' || text.endsWith('\n') ? '' : newline}/repos/${newline}`);
  return true;
}
