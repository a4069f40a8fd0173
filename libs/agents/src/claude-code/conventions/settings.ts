import { JobFailure } from '@bloom/contracts';
import { z } from 'zod';
import { messageOf } from '../../child.ts';
import { type Files, type LeaveOut, textOf } from './files.ts';
import { Texts } from './servers.ts';

const SETTINGS = '.claude/settings.json';

const names = z.array(z.string()).default([]);
const flag = z.boolean().optional().catch(undefined);
const text = z.string().optional().catch(undefined);

/** These choose words or take something away, so Claude Code gets them as they are. */
const Passed = z.object({
  attribution: z.object({ commit: text, pr: text }).optional().catch(undefined),
  includeCoAuthoredBy: flag,
  includeGitInstructions: flag,
  language: text,
  disableSkillShellExecution: flag,
  skillOverrides: z
    .record(z.string(), z.enum(['on', 'name-only', 'user-invocable-only', 'off']))
    .optional()
    .catch(undefined),
});

const Settings = Passed.extend({
  permissions: z.object({ deny: names, ask: names }).prefault({}),
  env: Texts.default({}),
  hooks: z.unknown().optional(),
  disableAllHooks: flag,
  disabledMcpjsonServers: names,
  claudeMdExcludes: names,
});
export type Settings = z.infer<typeof Settings>;

/** Keys whose loss is no news: every server of the base is trusted, as its `setup` is. */
const NEEDLESS = ['$schema', 'enableAllProjectMcpServers', 'enabledMcpjsonServers'];

/** The only variables that a repo sets for Claude Code itself. */
const LIMITS = /^(BASH_(DEFAULT|MAX)_TIMEOUT_MS|BASH_MAX_OUTPUT_LENGTH|MCP_(TOOL_)?TIMEOUT)$/;

const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const STRING_OR_LAST_COMMA = /"(?:[^"\\\n]|\\.)*"?|,(?=\s*[\]}])/g;

/** JSON as editors let people write it, with comments and trailing commas. */
function parseJson(json: string): unknown {
  const blank = (it: string) => (it.startsWith('"') ? it : it.replace(/./g, ' '));
  const plain = json.replace(STRING_OR_COMMENT, blank).replace(STRING_OR_LAST_COMMA, blank);
  return plain.trim() ? JSON.parse(plain) : {};
}

const causeOf = (error: unknown) =>
  error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error).split('\n')[0];

/** A file that cannot be read stops the turn, as its denials would otherwise be lost. */
export async function readSettings(base: Files | undefined, leaveOut: LeaveOut): Promise<Settings> {
  const refuse = (cause = '') => {
    const message =
      `Claude Code cannot be held to the repo's ${SETTINGS}, which cannot be read: ${cause}\n` +
      'Mend it and commit it. Then reset the task, or start another workspace.';
    throw new JobFailure({ kind: 'setup', message });
  };
  const json = (await textOf(base?.find(SETTINGS), refuse)) ?? '';
  try {
    const given = z.record(z.string(), z.unknown()).parse(parseJson(json));
    const others = Object.keys(given).filter(
      (key) => !Object.hasOwn(Settings.shape, key) && !NEEDLESS.includes(key),
    );
    if (others.length > 0) leaveOut(`${others.join(', ')} in ${SETTINGS}`);
    return Settings.parse(given);
  } catch (error) {
    return refuse(causeOf(error));
  }
}

/** The entries of `.mcp.json` that the settings have not turned off. */
export async function readServers(base: Files | undefined, settings: Settings, leaveOut: LeaveOut) {
  const json = (await textOf(base?.find('.mcp.json'), leaveOut)) ?? '';
  try {
    const entries = z.record(z.string(), z.unknown());
    const file = entries.parse(parseJson(json));
    const servers = Object.entries(entries.parse(file.mcpServers ?? file));
    return Object.fromEntries(
      servers.filter(([name]) => !settings.disabledMcpjsonServers.includes(name)),
    );
  } catch (error) {
    return void leaveOut(`.mcp.json, which cannot be read: ${causeOf(error)}`);
  }
}

/** A rule's path is a pattern as in a `.gitignore`, where `//` stands for the root. */
export const patternOf = (path: string) =>
  `/${path.replace(/[[\]*?\\]/g, '\\$&')}`.replace(/[()\\]/g, '\\$&');

const ANCHORED = /^(Read|Edit|Write|MultiEdit|NotebookEdit|Glob|Grep)\((~?)\/(?!\/)(.*)\)$/s;

/** What Claude Code is given of the repo's settings. Nothing in it allows anything, or names a program. */
export function settingsFile(settings: Settings, { cwd, home }: { cwd: string; home: string }) {
  // Claude Code would take `/src` to lie beside the copy, and `~` for its own HOME.
  const anchored = (rule: string) =>
    rule.replace(ANCHORED, (_, tool: string, tilde: string, rest: string) => {
      return `${tool}(${patternOf(tilde ? home : cwd)}/${rest})`;
    });
  const { deny, ask } = settings.permissions;
  const limits = Object.entries(settings.env).filter(
    ([name, value]) => LIMITS.test(name) && /^\d+$/.test(value),
  );
  return {
    ...Passed.parse(settings),
    permissions: { deny: deny.map(anchored), ask: ask.map(anchored) },
    env: Object.fromEntries(limits),
  };
}
