import {
  type Config,
  type GitProtocol,
  homeLayout,
  loadConfig,
  readEnvironment,
  setGitProtocol,
  SETTING_VARIABLES,
} from '@bloom/settings';
import { show } from '../projects/settings.ts';
import { findServer } from '../running/server-file.ts';
import { print, table, tell, warn } from '../terminal/index.ts';
import { asWritten, flatten } from './as-written.ts';

/** The settings in force in the current folder, with their warnings told. */
export function configHere(): Config {
  const config = loadConfig({ cwd: process.cwd(), env: readEnvironment() });
  config.warnings.forEach((warning) => tell(warning));
  return config;
}

/** A running Bloom keeps its variables. Gives those that fill a command's gaps, and a note on the rest. */
function ofRunningBloom({ origins }: Config) {
  const env = readEnvironment();
  const server = env.BLOOM_URL ? null : findServer(env.BLOOM_HOME);
  const filled: Config['origins'] = {};
  const notes: string[] = [];
  for (const [key, name] of server ? Object.entries(SETTING_VARIABLES) : []) {
    const [own, here] = [server?.variables?.[name], process.env[name] || undefined];
    const theirs = own ?? server?.startedWith?.[name];
    if (own && origins[key]?.from === 'default') {
      filled[key] = { value: own, from: `${name} of the running Bloom` };
    } else if (theirs !== here) {
      const has = theirs ? `${name}=${theirs}` : `no ${name}`;
      notes.push(
        `The running Bloom was started with ${has}, and that holds for the dashboard, the chats and MCP. \`bloom down\` lets it start afresh.`,
      );
    }
  }
  return { filled, notes };
}

export async function showConfig({ project }: { project?: string }): Promise<void> {
  if (project !== undefined) return show(project);
  const config = configHere();
  const { filled, notes } = ofRunningBloom(config);
  notes.forEach(warn);
  const { root } = config;
  const [origins, warnings] = [{ ...config.origins, ...filled }, [...config.warnings, ...notes]];
  const settings = Object.entries(origins).map(
    ([key, { value, from }]) => [key, { value: asWritten(value), from }] as const,
  );
  const short = (text: string) => (root === null ? text : text.replace(`${root}/`, ''));
  print({ root, settings: Object.fromEntries(settings), warnings }, () => {
    const rows = settings.flatMap(([key, { value, from }]) =>
      flatten(key, value).map(([name, text]) => [name, short(text), short(from)]),
    );
    const place = root ?? 'none here; `bloom init` makes one';
    return `Root: ${place}\n\n${table([['SETTING', 'VALUE', 'FROM'], ...rows])}`;
  });
}

export async function setProtocol(protocol: GitProtocol): Promise<void> {
  const home = readEnvironment().BLOOM_HOME;
  await setGitProtocol(home, protocol);
  const file = homeLayout(home).config;
  print({ gitProtocol: protocol, file }, `git_protocol is ${protocol}, in ${file}.`);
  const { gitProtocol, origins } = configHere();
  if (gitProtocol !== protocol) warn(`Here, ${origins.git_protocol?.from} overrides it.`);
}
