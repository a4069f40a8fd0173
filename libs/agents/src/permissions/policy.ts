import { type Permission, token } from '@bloom/contracts';
import { isWithin } from '@bloom/sandbox';
import type { Environment } from '@bloom/settings';
import type { Turn } from '../engineer.ts';
import { deliversWork, isBloomVerb, reachesFar } from './commands.ts';
import { from, nearestExisting, privatePaths, realLocation } from './paths.ts';

/** What a tool call would do, whichever agent makes it. */
export type Action =
  | { kind: 'read' | 'write'; paths: string[] }
  /** `escapes`: the agent asks to run it outside a sandbox. */
  | { kind: 'run'; command: string; escapes: boolean }
  | { kind: 'harmless' }
  | { kind: 'unknown'; detail: string };

export type Verdict =
  { kind: 'allow' } | { kind: 'refuse'; reason: string } | { kind: 'ask'; permission: Permission };

type Concern = Exclude<Verdict, { kind: 'ask' }> | { kind: 'ask'; what: string; write?: string[] };
type Bounds = Pick<Turn, 'cwd' | 'home' | 'sandbox' | 'permission'>;

/** The owner is shown all of what they allow, so it has to be readable. */
const LONGEST_REQUEST = 3000;

const ALLOW = { kind: 'allow' } as const;
const refuse = (reason: string) => ({ kind: 'refuse', reason }) as const;
const PRIVATE = refuse("That would reach credentials or Bloom's own data, which no agent may use.");

/** The paths that the owner's last answer opened. */
export const openedPaths = ({ permission }: Bounds) =>
  (permission?.allowed && permission.write) || [];

export const writablePaths = (turn: Bounds) => [
  ...new Set([turn.cwd, turn.home, ...turn.sandbox.writable, ...openedPaths(turn)]),
];

/** The one policy for every agent that asks before it acts. docs/agents.md has it as a table. */
export function policyFor(turn: Bounds, env: Environment) {
  const { confined, readOnly = [] } = turn.sandbox;
  // Resolved before the agent runs, as it could later swap one for a link.
  const writable = writablePaths(turn).map(realLocation);
  const own = [turn.cwd, turn.home, ...turn.sandbox.writable].map(realLocation);
  const fixed = readOnly.map(realLocation);
  const secret = privatePaths(env).map(realLocation);

  const among = (folders: string[]) => (path: string) => folders.some((it) => isWithin(path, it));
  const isPrivate = (path: string) => among(secret)(path) && !among(own)(path);
  const locate = (path: string) =>
    realLocation(from(turn.cwd, path.replace(/^~(?=\/|$)/, turn.home)));

  function writing(paths: string[]): Concern {
    if (paths.some(isPrivate)) return PRIVATE;
    if (paths.some(among(fixed))) return refuse('That is read-only to agents. Use `bloom note`.');
    const outside = paths.filter((path) => !among(writable)(path));
    if (outside.length === 0) return ALLOW;

    const what = `Write outside its workspace: ${outside.join(', ')}`;
    if (!confined) return { kind: 'ask', what };
    const write = [...new Set(outside.map(nearestExisting))];
    if (secret.some(among(write))) return PRIVATE;
    const effect = `Yes opens ${write.join(', ')} to it for its next turn.`;
    return { kind: 'ask', what: `${what}\n${effect}`, write };
  }

  function running(command: string, escapes: boolean): Concern {
    if (isBloomVerb(command) || (confined && !escapes)) return ALLOW;
    if (deliversWork(command)) return refuse('Bloom pushes and merges your work. You must not.');
    if (escapes) {
      const limit = "\nBloom's own sandbox holds even so; only the repo's grants widen it.";
      return { kind: 'ask', what: `Run with no sandbox: ${command}${confined ? limit : ''}` };
    }
    const named = command.match(/(?<![\w.~-])\/[^\s'"`;&|<>()]+/g) ?? [];
    if (named.map(locate).some(isPrivate)) return PRIVATE;
    return reachesFar(command) ? { kind: 'ask', what: `Run on this machine: ${command}` } : ALLOW;
  }

  function concern(action: Action): Concern {
    switch (action.kind) {
      case 'harmless':
        return ALLOW;
      case 'read':
        return !confined && action.paths.map(locate).some(isPrivate) ? PRIVATE : ALLOW;
      case 'write':
        return writing(action.paths.map(locate));
      case 'run':
        return running(action.command, action.escapes);
      case 'unknown':
        return confined ? ALLOW : { kind: 'ask', what: `Use a tool: ${action.detail}` };
    }
  }

  return function judge(tool: string, action: Action): Verdict {
    const found = concern(action);
    if (found.kind !== 'ask') return found;
    const { what: description, write } = found;
    const call = token(description);
    if (turn.permission?.call === call) {
      return turn.permission.allowed ? ALLOW : refuse('The owner refused this. Do without it.');
    }
    if (description.length > LONGEST_REQUEST) {
      return refuse(`This needs the owner's yes, so keep it within ${LONGEST_REQUEST} characters.`);
    }
    return { kind: 'ask', permission: { call, tool, description, ...(write && { write }) } };
  };
}
