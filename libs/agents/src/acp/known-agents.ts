import { basename } from 'node:path';
import type { Grants } from '@bloom/contracts';
import type { Turn } from '../engineer.ts';
import { codexKeys, opencodeKeys } from './keys.ts';
import { openProviders } from '../keys/providers.ts';

/** What Bloom knows of one ACP agent beyond the protocol. */
export interface Profile {
  name: string;
  install?: string;
  signInHelp: string;
  /** Opens its providers' hosts, and gives the variables that hold its keys, or their stand-ins. */
  keys: (turn: Turn, grants: Partial<Grants>) => Promise<Record<string, string>>;
  /** Its sign-in file, from the home folder. */
  signIn?: string;
  env: Record<string, string>;
  /** Session modes, best first. */
  modes: string[];
  /** For a session that is to ask first, where `modes` would not. */
  askingMode?: string;
  /** It runs commands in a sandbox of its own, and asks only when it wants to leave it. */
  asksToEscape?: boolean;
  /** It makes each edit itself, sends a copy for an editor's buffer, and prints a dump if refused. */
  echoesEdits?: boolean;
}

interface Surroundings {
  confined: boolean;
}

function codex({ confined }: Surroundings): Profile {
  return {
    name: 'codex',
    install: 'Install it with `npm install -g @agentclientprotocol/codex-acp`',
    signInHelp: 'Run `codex login`, or restart Bloom with a working OPENAI_API_KEY.',
    keys: codexKeys,
    signIn: '.codex/auth.json',
    env: { NO_BROWSER: '1' },
    // Its own sandbox has no network and cannot commit, so it serves only where Bloom has none.
    modes: [confined ? 'agent-full-access' : 'workspace-write'],
    askingMode: 'read-only',
    asksToEscape: true,
  };
}

function opencode(): Profile {
  return {
    name: 'opencode',
    install: 'Install it with `npm install -g opencode-ai`',
    signInHelp: "Run `opencode auth login`, or restart Bloom with its provider's key.",
    keys: opencodeKeys,
    signIn: '.local/share/opencode/auth.json',
    env: {
      // Left alone it asks about almost nothing. Edits and commands are judged wherever they lead.
      OPENCODE_PERMISSION: JSON.stringify({
        read: 'ask',
        edit: 'ask',
        bash: 'ask',
        external_directory: 'allow',
      }),
      OPENCODE_DISABLE_PROJECT_CONFIG: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
    },
    modes: ['build'],
    echoesEdits: true,
  };
}

/** Every ACP agent whose ways Bloom knows, by the names of its program and its package. */
const KNOWN: [names: string[], profile: (surroundings: Surroundings) => Profile][] = [
  [['codex-acp'], codex],
  [['opencode', 'opencode-ai'], opencode],
];

/** An agent is known by any word of its command, so `npx opencode-ai@1 acp` is opencode too. */
export function profileOf(argv: readonly string[], surroundings: Surroundings): Profile {
  const words = argv.map((word) => basename(word).replace(/@[^@]*$/, ''));
  const [, profile] = KNOWN.find(([names]) => names.some((name) => words.includes(name))) ?? [];
  if (profile) return profile(surroundings);
  return {
    name: words[0] ?? 'acp',
    signInHelp: 'Grant it its key variable or sign-in file in its entry under `agents:`.',
    keys: (turn, { env = [] }) => openProviders(turn, env),
    env: {},
    modes: ['default'],
  };
}
