import { isIP } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import { type Caller, isOperator } from '@bloom/access';
import type { ProjectSettings, RepoSource } from '@bloom/contracts';
import { HttpProblem } from '@bloom/http';

type Settings = Partial<Omit<ProjectSettings, 'model' | 'quietHours'>>;

const LOCAL_NAME = /^[^.]*$|\.(localhost|local|localdomain|internal|lan|home\.arpa|svc)$/;

/** The server's settings have undefined fields, which a client that sends them back leaves out. */
const isSameOnTheWire = (asked: unknown, own: unknown) =>
  isDeepStrictEqual(JSON.parse(JSON.stringify([asked])), JSON.parse(JSON.stringify([own])));

/** ssh would use the machine's keys, and a password in a URL would be kept in the log. */
function isPublicUrl(text: string): boolean {
  // git and the URL standard read a backslash, and white space, in different ways.
  const url = /^https:\/\/[\w.:-]+\/[^\s\\]+$/.test(text) ? URL.parse(text) : null;
  const host = url?.hostname.replace(/\.+$/, '');
  return host !== undefined && isIP(host) === 0 && !LOCAL_NAME.test(host);
}

function* inRepo({ name, path, url, copy, grants }: RepoSource) {
  const { env = [], read = [], write = [], network = [] } = grants ?? {};
  if (path !== undefined) yield `name a path on its machine. Give ${name} by its https URL.`;
  if (url !== undefined && !isPublicUrl(url)) {
    yield `name a URL that is not public https. For ${name}, give one such as https://example.com/shop.git, with no password, or connect it to GitHub.`;
  }
  if (copy !== undefined) yield `choose which ignored files the workspaces of ${name} get.`;
  if (env.length + read.length + write.length > 0) {
    yield `grant ${name} the machine's variables or paths. \`bloom credential set\` gives agents a variable.`;
  }
  if (network.length > 0) yield `open the machine's network to ${name}.`;
}

function* inSettings({ agents = {}, pushToRemote }: Settings, server: Settings) {
  for (const [name, program] of Object.entries(agents)) {
    if ('argv' in program && !isSameOnTheWire(program, server.agents?.[name])) {
      yield `define an agent by its command line, as ${name} is. Name one that the server has.`;
    }
  }
  if (pushToRemote)
    yield "push with the machine's git sign-in. Connect the repo to GitHub instead.";
}

/** Refuses whatever would lend an account the machine that Bloom runs on. */
export function refuseOperatorsOwn(
  asked: { planFile?: string; repos?: RepoSource[]; settings?: Settings },
  server: Settings,
): void {
  const found = [
    ...(asked.planFile === undefined ? [] : ['run a plan file that lies on its machine.']),
    ...(asked.repos ?? []).flatMap((repo) => [...inRepo(repo)]),
    ...inSettings(asked.settings ?? {}, server),
  ];
  if (found.length === 0) return;
  throw new HttpProblem(403, found.map((what) => `Only Bloom's operator can ${what}`).join('\n'));
}

/**
 * The settings that bound an account's spend, as it may have them. A client sends its own defaults
 * whole, so these are overruled with a warning and not refused.
 */
export function withinServersBudget<S extends Settings>(
  asked: S,
  server: Required<Pick<Settings, Bound>>,
) {
  const allowed = {
    dailyBudgetUsd: Math.min(asked.dailyBudgetUsd ?? Infinity, server.dailyBudgetUsd),
    budgetTokens: Math.min(asked.budgetTokens ?? Infinity, server.budgetTokens),
    // A price of nothing makes work free, and a change of zone ends the day early.
    prices: server.prices,
    timezone: server.timezone,
  };
  const overruled = (Object.keys(allowed) as Bound[]).filter(
    (name) => name in asked && !isSameOnTheWire(asked[name], allowed[name]),
  );
  const warnings = overruled.length
    ? [`The operator's settings hold for ${overruled.join(', ')}.`]
    : [];
  return { settings: { ...asked, ...allowed }, warnings };
}

export const BOUNDS = ['dailyBudgetUsd', 'budgetTokens', 'prices', 'timezone'] as const;
type Bound = (typeof BOUNDS)[number];

/** The settings that this caller may have, of those that they ask for. */
export const boundFor = (caller: Caller, settings: ProjectSettings, server: ProjectSettings) =>
  isOperator(caller) ? { settings, warnings: [] } : withinServersBudget(settings, server);
