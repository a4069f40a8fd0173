import { dirname, relative } from 'node:path';
import { isWithin } from '@bloom/sandbox';

// A call is never matched against a pattern. It lists the rules that would allow it, and is allowed
// if the session has one of them, letter for letter.

/** The standing rules that would each allow a call. */
export interface Rules {
  /** For the person to pick from, the smallest first. */
  offered: string[];
  /** Each part of the call needs one rule of its list. */
  needed: string[][];
}

export const allows = (held: readonly string[], { needed }: Rules) =>
  needed.length > 0 && needed.every((part) => part.some((rule) => held.includes(rule)));

const anyOf = (offered: string[], others: string[] = []): Rules => ({
  offered: [...new Set(offered)],
  needed: [[...offered, ...others]],
});

export const NO_RULES: Rules = { offered: [], needed: [] };

/** On one line, with nothing unseen, and with no `*` that could pass for a rule's own. */
const literal = (text: string) =>
  text
    .replace(/[\\*]/g, '\\$&')
    .replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (it) =>
      it === '\n' ? '\\n' : `\\u{${it.codePointAt(0)?.toString(16)}}`,
    );

/** One program with its arguments: no operator, redirection, substitution, variable or glob. */
const PLAIN_COMMAND = /^(?:[\w@%+=:,./ -]|'[^'\n]*'|"[^"$`\\!\n]*")+$/;
const CLIMBS = /(?<![\w.])\.\.(?![\w.])/;
const PROGRAM = /^[\w./-]+$/;
const SUBCOMMAND = /^[a-z][\w:-]*$/;
/** Whatever follows one of these is a command of its own, so its name alone limits nothing. */
const RUNS_ANYTHING =
  /(?:^|\/)(?:(?:ba|da|z|fi)?sh|env|eval|exec|command|time|timeout|nice|nohup|xargs|sudo|doas|npx|node|python[\d.]*|perl|ruby)$/;
const PREFIX_WORDS = 3;

/** The command's first word, its first two, and so on, while they name a program or a subcommand. */
function prefixesOf(command: string): string[] {
  if (!PLAIN_COMMAND.test(command) || CLIMBS.test(command.replace(/['"]/g, ''))) return [];
  const words = command.split(/ +/, PREFIX_WORDS);
  const end = words.findIndex((word, index) => !(index ? SUBCOMMAND : PROGRAM).test(word));
  return words
    .slice(0, end < 0 ? undefined : end)
    .map((_, index) => words.slice(0, index + 1).join(' '))
    .filter((prefix) => !RUNS_ANYTHING.test(prefix));
}

/** What no sandbox would hold has rules of its own, so that no everyday rule lets it through. */
export function commandRules(command: string, { unsandboxed }: { unsandboxed: boolean }): Rules {
  const verb = unsandboxed ? 'RunUnsandboxed' : 'Run';
  const prefixes = prefixesOf(command).map((prefix) => `${verb}(${prefix} *)`);
  const exact = `${verb}(${literal(command)})`;
  return anyOf([exact, ...prefixes.slice(-1), ...(unsandboxed ? [] : ['Run(*)'])], prefixes);
}

/** A path in the workspace is named from its top. */
const named = (path: string, workspace: string) =>
  literal(isWithin(path, workspace) ? relative(workspace, path) || '.' : path);

/** The folders that hold `path`, the nearest first: up to the workspace, and never `/`. */
function foldersAbove(path: string, workspace: string): string[] {
  const folder = dirname(path);
  if (path === workspace || folder === dirname(folder)) return [];
  return [folder, ...foldersAbove(folder, workspace)];
}

/**
 * Both arguments are real locations, with no link or `..` left in them. `canOpen` says whether a
 * rule may name that file or folder.
 */
export function editRules(
  paths: string[],
  workspace: string,
  canOpen: (path: string) => boolean = () => true,
): Rules {
  const everything = 'Edit(./**)';
  const needed = paths.map((path) => [
    ...(canOpen(path) ? [`Edit(${named(path, workspace)})`] : []),
    ...foldersAbove(path, workspace)
      .filter(canOpen)
      .map((folder) => `Edit(${named(folder, workspace)}/**)`),
  ]);
  const shared = (needed[0] ?? []).filter((rule) => needed.every((part) => part.includes(rule)));
  const nearestFolder = shared.findIndex((rule) => rule.endsWith('/**)'));
  const offered = shared.filter(
    (rule, index) => nearestFolder < 0 || index <= nearestFolder || rule === everything,
  );
  return { offered, needed };
}

/** The files and folders outside the workspace that rules name. */
export const pathsIn = (rules: readonly string[]) =>
  rules.flatMap((rule) => /^Edit\((\/[^\\*]+?)(?:\/\*\*)?\)$/.exec(rule)?.[1] ?? []);
