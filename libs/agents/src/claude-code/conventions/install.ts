import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '@bloom/settings';
import ignore from 'ignore';
import { isSession } from '../../brief.ts';
import type { Turn } from '../../engineer.ts';
import { privatePaths, realLocation } from '../../permissions/paths.ts';
import { type BaseFiles, baseFiles } from './base.ts';
import { type LeaveOut, MAX_FILES, operatorsFiles } from './files.ts';
import { hooksFrom } from './hooks.ts';
import { instructionsIn, type Rule, ruleFiles, rulesFrom, rulesIn } from './instructions.ts';
import { copyFiles, Scripts, writeInto } from './scripts.ts';
import { type Servers, serversFrom } from './servers.ts';
import { readServers, readSettings, type Settings, settingsFile } from './settings.ts';
import { commandsOf, namesOf, skillsOf, type Source, type Written } from './skills.ts';
import { type Subagent, subagentsOf } from './subagents.ts';

export interface Conventions {
  /** The repo's MCP servers. */
  servers: Servers;
  /** No other may be used. An MCP server can offer skills too, whose hooks Bloom has not seen. */
  skills: string[];
  subagents: Record<string, Subagent[1]>;
  /** What Claude Code loads from its config folder. */
  loaded: string[];
  /** What both it and its commands must be able to read. */
  forBoth: string[];
  forCommands: { read: string[]; write: string[] };
  /** Sets the repo's variables for a command. */
  variablesScript: string;
}

interface Where {
  /** Claude Code's config folder for this turn. */
  config: string;
  env: Environment;
  /** The files and folders that it pays with. */
  signIn: string[];
}

interface Found {
  rules: Rule[];
  skills: Written[];
  subagents: Subagent[];
}

const NOTHING: Found = { rules: [], skills: [], subagents: [] };
const SHOWN_OMISSIONS = 20;

/**
 * Gives Claude Code the repo's conventions, as the base has them, and the operator's. It loads none
 * from the workspace, where the agent could rewrite them or link one to the sign-in. Bloom reads
 * each, keeps the parts that it knows, and writes them into the config folder as the user's own.
 */
export async function installConventions(turn: Turn, where: Where): Promise<Conventions> {
  const omitted = new Set<string>();
  const leaveOut: LeaveOut = (what) => void omitted.add(what);
  const made = (path: string) => (mkdirSync(path, { recursive: true, mode: 0o700 }), path);
  const inScratch = (name: string) => made(join(turn.folders.scratch, name));
  const [scriptsFolder, skillFiles] = [inScratch('scripts'), inScratch('skills')];
  const sessionVariables = inScratch('variables');

  const base = turn.base && (await baseFiles(turn.base, inScratch('git'), turn.signal));
  const settings = await readSettings(base, leaveOut);
  const scripts = new Scripts(scriptsFolder, turn.cwd, base);
  // Bloom's own variables say who the agent is, and find its processes.
  const variables = Object.entries(settings.env).filter(([name]) => !name.startsWith('BLOOM_'));
  scripts.setVariables(Object.fromEntries(variables), join(sessionVariables, 'session.sh'));

  const common = { scripts, withHooks: !settings.disableAllHooks, leaveOut };
  const operators = await operatorsConventions(turn, where, skillFiles, common);
  const repos = base ? await reposConventions(turn, base, settings, common) : NOTHING;
  const hooks = common.withHooks ? hooksFrom(settings.hooks, common, leaveOut) : undefined;
  const servers = serversFrom(await readServers(base, settings, leaveOut), scripts, leaveOut);
  await scripts.finish(leaveOut);

  const places = { cwd: realLocation(turn.cwd), home: realLocation(turn.home) };
  const written: Written[] = [
    ['settings.json', JSON.stringify({ ...settingsFile(settings, places), hooks })],
    ...ruleFiles([...operators.rules, ...repos.rules]).map((text, at): Written => [
      `rules/${String(at).padStart(5, '0')}.md`,
      text,
    ]),
    // As in Claude Code, a person's skill replaces a repo's of the same name.
    ...[...repos.skills, ...operators.skills],
  ];
  for (const [path, text] of written) writeInto(join(where.config, path), text);

  if (omitted.size > 0 && !turn.session) {
    const lines = [...omitted].slice(0, SHOWN_OMISSIONS).map((what) => `- ${what}`);
    turn.say({ kind: 'notice', text: ['Claude Code is not given:', ...lines].join('\n') });
  }
  const skills = namesOf([...repos.skills, ...operators.skills]);
  // As in Claude Code, a repo's subagent replaces a person's of the same name.
  const subagents = [...operators.subagents, ...repos.subagents].map(([name, it]): Subagent => [
    name,
    { ...it, skills: it.skills?.filter((one) => skills.includes(one)) },
  ]);
  const folders = ['rules', 'skills', 'commands'];
  return {
    servers,
    skills,
    subagents: Object.fromEntries(subagents),
    loaded: [
      join(where.config, 'settings.json'),
      ...folders.map((name) => made(join(where.config, name))),
    ],
    forBoth: [skillFiles],
    forCommands: { read: [scriptsFolder], write: [sessionVariables] },
    variablesScript: scripts.variablesScript,
  };
}

type Common = Pick<Source, 'scripts' | 'withHooks' | 'leaveOut'>;

async function operatorsConventions(
  { operatorsHome: home }: Turn,
  { env, signIn }: Where,
  skillFiles: string,
  common: Common,
): Promise<Found> {
  if (!home) return NOTHING;
  const { leaveOut } = common;
  const claudeFolder = resolve(env.CLAUDE_CONFIG_DIR ?? join(home, '.claude'));
  const files = operatorsFiles(home, claudeFolder, [...privatePaths(env), ...signIn]);
  const source: Source = {
    ...{ ...common, files, claudeFolder, folder: '.' },
    // No sandbox shows the folder that they lie in, as it holds the sign-in.
    async placeSkill(path, name) {
      await copyFiles(files, path, join(skillFiles, name), leaveOut);
      return join(skillFiles, name);
    },
  };
  const instructions = [
    { path: join(claudeFolder, 'CLAUDE.md'), folder: '.' },
    ...rulesIn(files, join(claudeFolder, 'rules'), '.', leaveOut),
  ];
  const title = (path: string) =>
    `The owner's instructions for all their projects, from ${path.replace(home, '~')}:`;
  return {
    rules: await rulesFrom(files, instructions, title, leaveOut),
    skills: [...(await commandsOf(source)), ...(await skillsOf(source))],
    subagents: await subagentsOf(source),
  };
}

/** The folder that a path of the repo's gives conventions to, if it does. */
const CONVENTIONS = /^(.*?)\/(?:CLAUDE\.md$|AGENTS\.md$|\.claude(?:\/|$))/s;

async function reposConventions(
  { cwd, brief }: Turn,
  files: BaseFiles,
  { claudeMdExcludes }: Settings,
  common: Common,
): Promise<Found> {
  const { leaveOut } = common;
  const nested = [...new Set(files.paths.flatMap((path) => CONVENTIONS.exec(path)?.[1] ?? []))];
  if (nested.length > MAX_FILES)
    leaveOut(`the conventions of folders after the first ${MAX_FILES}`);
  const folders = ['.', ...nested.sort().slice(0, MAX_FILES)];

  // A project in a subfolder has the conventions on the way to it from the start, as if run there.
  const subfolder = `${(!isSession(brief) && brief.subfolder) || '.'}/`;
  const scopeOf = (folder: string) => (subfolder.startsWith(`${folder}/`) ? '.' : folder);
  const excluded = ignore().add(claudeMdExcludes);
  const instructions = folders
    .flatMap((folder) => [
      ...instructionsIn(folder).map((it) => ({ ...it, folder: scopeOf(folder) })),
      ...rulesIn(files, join(folder, '.claude/rules'), folder, leaveOut),
    ])
    .filter(({ path }) => !excluded.ignores(path));
  const title = (path: string) => `This repo's own instructions, from ${path}:`;

  const found: Found = {
    rules: await rulesFrom(files, instructions, title, leaveOut),
    ...{ skills: [], subagents: [] },
  };
  const taken = new Set<string>();
  for (const folder of folders) {
    const source: Source = {
      ...{ ...common, files, claudeFolder: join(folder, '.claude'), folder: scopeOf(folder) },
      placeSkill: (path) => join(cwd, path),
    };
    for (const [path, text, name] of await skillsOf(source)) {
      const renamed = path.replace('/', () => `/${folder.replaceAll('/', '-').slice(-100)}-`);
      found.skills.push([taken.has(path) ? renamed : path, text, name]);
      taken.add(path);
    }
    if (source.folder !== '.') continue;
    found.skills.push(...(await commandsOf(source)));
    found.subagents.push(...(await subagentsOf(source)));
  }
  return found;
}
