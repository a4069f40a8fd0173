import { existsSync } from 'node:fs';
import { type Permission, token } from '@bloom/contracts';
import { isWithin } from '@bloom/sandbox';
import type { Environment } from '@bloom/settings';
import { isTester, settingsOf } from '../brief.ts';
import type { Turn } from '../engineer.ts';
import { deliversWork, isBloomVerb, reachesFar } from './commands.ts';
import { concernOfMode } from './modes.ts';
import { from, nearestExisting, privatePaths, realLocation } from './paths.ts';
import { allows, commandRules, editRules, NO_RULES, pathsIn, type Rules } from './rules.ts';

/** What a tool call would do, whichever agent makes it. */
export type Action =
  | { kind: 'read'; paths: string[] }
  /** `change`: what it would write, for a person to read. */
  | { kind: 'write'; paths: string[]; change?: string }
  /** `escapes`: the agent asks to run it outside a sandbox of its own, as Codex does. */
  | { kind: 'run'; command: string; escapes: boolean }
  | { kind: 'harmless' }
  /** Typing in one of the workspace's terminals. */
  | { kind: 'terminal'; typed: string }
  | { kind: 'unknown'; detail: string };

export type Verdict =
  { kind: 'allow' } | { kind: 'refuse'; reason: string } | { kind: 'ask'; permission: Permission };

export type Concern =
  | Exclude<Verdict, { kind: 'ask' }>
  /** `unseen`: what an answer is bound to, beyond what the person is shown. */
  | { kind: 'ask'; what: string; rules: Rules; unseen?: string; write?: string[] };
type Bounds = Pick<Turn, 'brief' | 'cwd' | 'home' | 'folders' | 'sandbox' | 'permission'>;

/** The owner is shown all of what they allow, so it has to be readable. */
const LONGEST_REQUEST = 3000;

const ALLOW = { kind: 'allow' } as const;
const refuse = (reason: string) => ({ kind: 'refuse', reason }) as const;
const PRIVATE = refuse("That would reach credentials or Bloom's own data, which no agent may use.");

const NOBODY_TO_ASK = refuse(
  "That needs the owner's yes, which the tester cannot ask for. Do without it, or skip the requirement.",
);

/** The paths that the owner's last answer opened, and those that a session's rules name. */
export const openedPaths = ({ permission, brief }: Bounds) => [
  ...((permission?.allowed && permission.write) || []),
  // One that has become a link would open some other place.
  ...pathsIn(settingsOf(brief)?.rules ?? []).filter((path) => realLocation(path) === path),
];

const writablePaths = (turn: Bounds) => [
  ...new Set([turn.cwd, turn.home, ...turn.sandbox.writable, ...openedPaths(turn)]),
];

/**
 * The one policy for every agent that asks before it acts. docs/agents.md has it as a table.
 * `unreadable` is what the agent's program sees in order to sign in, and its tools must not.
 */
export function policyFor(turn: Bounds, env: Environment, unreadable: readonly string[] = []) {
  const { confined, readOnly = [] } = turn.sandbox;
  const session = settingsOf(turn.brief);
  // Resolved before the agent runs, as it could later swap one for a link.
  const workspace = realLocation(turn.cwd);
  const writable = writablePaths(turn).map(realLocation);
  const own = [turn.cwd, turn.home, ...turn.sandbox.writable].map(realLocation);
  const fixed = readOnly.map(realLocation);
  const engineers = Object.values(turn.folders).map(realLocation);
  const signIn = unreadable.map(realLocation);
  const secret = [...privatePaths(env).map(realLocation), ...signIn];

  const among = (folders: string[]) => (path: string) => folders.some((it) => isWithin(path, it));
  const isPrivate = (path: string) => among(secret)(path) && !among(own)(path);
  const locate = (path: string) =>
    realLocation(from(turn.cwd, path.replace(/^~(?=\/|$)/, turn.home)));

  /** A sandbox opens only what exists, and no rule takes in what is private. */
  const canOpen = (path: string) => !secret.some(among([path])) && (!confined || existsSync(path));

  function writing(paths: string[]): Concern {
    if (paths.some(isPrivate) || paths.some(among(engineers))) return PRIVATE;
    if (paths.some(among(fixed))) return refuse('That is read-only to agents. Use `bloom note`.');
    const outside = paths.filter((path) => !among(writable)(path));
    if (outside.length === 0) return ALLOW;

    const what = `Write outside its workspace: ${outside.join(', ')}`;
    const rules = editRules(outside, workspace, canOpen);
    if (!confined) return { kind: 'ask', what, rules };
    const write = [...new Set(outside.map(nearestExisting))];
    if (secret.some(among(write))) return PRIVATE;
    const effect = `Yes opens ${write.join(', ')} to it for its next turn.`;
    return { kind: 'ask', what: `${what}\n${effect}`, rules, write };
  }

  function running(command: string, escapes: boolean): Concern {
    if (isBloomVerb(command) || (confined && !escapes)) return ALLOW;
    if (deliversWork(command)) return refuse('Bloom pushes and merges your work. You must not.');
    const rules = commandRules(command, { unsandboxed: true });
    if (escapes) {
      const limit = "\nBloom's own sandbox holds even so; only the repo's grants widen it.";
      return {
        kind: 'ask',
        what: `Run with no sandbox: ${command}${confined ? limit : ''}`,
        rules,
      };
    }
    const named = command.match(/(?<![\w.~-])\/[^\s'"`;&|<>()]+/g) ?? [];
    if (named.map(locate).some(isPrivate)) return PRIVATE;
    if (!reachesFar(command)) return ALLOW;
    return { kind: 'ask', what: `Run on this machine: ${command}`, rules };
  }

  function reading(paths: string[]): Concern {
    // A search of a folder reads all that is in it.
    if (paths.some(among(signIn)) || signIn.some(among(paths))) return PRIVATE;
    return !confined && paths.some(isPrivate) ? PRIVATE : ALLOW;
  }

  function concern(action: Action): Concern {
    switch (action.kind) {
      case 'harmless':
        return ALLOW;
      case 'terminal':
        return running(action.typed, false);
      case 'read':
        return reading(action.paths.map(locate));
      case 'write':
        return writing(action.paths);
      case 'run':
        return running(action.command, action.escapes);
      case 'unknown':
        return confined
          ? ALLOW
          : { kind: 'ask', what: `Use a tool: ${action.detail}`, rules: NO_RULES };
    }
  }

  function isOpenedByAnswer(action: Action): boolean {
    const { allowed, write = [] } = turn.permission ?? {};
    return Boolean(allowed) && action.kind === 'write' && action.paths.every(among(write));
  }

  /** A refusal comes first, then the graver of the questions that no rule answers. */
  function weigh(action: Action): Concern {
    const usual = concern(action);
    if (!session) return usual;
    const ofMode = concernOfMode(session.mode, action, workspace) ?? ALLOW;
    const refusal = [usual, ofMode].find(({ kind }) => kind === 'refuse');
    if (refusal) return refusal;
    // A rule for an unsandboxed command answers the mode's question about it too.
    const concerns = action.kind === 'run' && usual.kind === 'ask' ? [usual] : [usual, ofMode];
    return concerns.find((it) => it.kind === 'ask' && !allows(session.rules, it.rules)) ?? ALLOW;
  }

  /** `question`: what the repo's own settings want asked about the call, even if Bloom would not. */
  return function judge(tool: string, action: Action, question?: string): Verdict {
    const located =
      action.kind === 'write' ? { ...action, paths: action.paths.map(locate) } : action;
    const weighed = weigh(located);
    const found: Concern =
      question && weighed.kind === 'allow'
        ? { kind: 'ask', what: question, rules: NO_RULES }
        : weighed;
    if (found.kind !== 'ask') return found;
    if (isTester(turn.brief)) return NOBODY_TO_ASK;
    const { what: description, unseen = '', write } = found;
    const call = token(description + unseen);
    // A yes to a write outside opens the path, and the call then comes back as a plain edit.
    if (turn.permission?.call === call || isOpenedByAnswer(located)) {
      return turn.permission?.allowed ? ALLOW : refuse('The owner refused this. Do without it.');
    }
    if (description.length > LONGEST_REQUEST) {
      return refuse(`This needs the owner's yes, so keep it within ${LONGEST_REQUEST} characters.`);
    }
    const rules = session && found.rules.offered;
    const permission = {
      call,
      tool,
      description,
      ...(write && { write }),
      ...(rules && { rules }),
    };
    return { kind: 'ask', permission };
  };
}
