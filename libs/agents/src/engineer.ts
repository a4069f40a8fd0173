import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Grants, JobInput, Permission, TranscriptEntry, Usage } from '@bloom/contracts';
import type { Connection, Program, RunningCommand } from '@bloom/sandbox';
import type { Brief } from './brief.ts';

export interface Launch extends Pick<Program, 'ownHome' | 'keychain' | 'view'> {
  argv: readonly string[];
  /** Added to the sandbox's allow-listed environment. */
  env?: Record<string, string>;
  /** What this program needs beyond the workspace, such as its own sign-in. */
  grants?: Partial<Omit<Grants, 'network'>>;
}

export type Said = Omit<TranscriptEntry, 'time' | 'source' | 'attempt'>;

/** One turn of a task or of a session, as agent-runner hands it to an engineer. */
export interface Turn<For extends Brief = Brief> {
  brief: For;
  /** The engineer's skills, as the text that opens a task's prompt. */
  skills?: string;
  /** For the tester: whether `$BLOOM_BROWSER` works here, and the tag of the code from before the project. */
  testing?: { hasBrowser: boolean; before: string | undefined };
  /** Files that a merge left in conflict, for the agent to resolve first. */
  conflicts: string[];
  /** A person works in the same checkout, and approves what is committed there. */
  withPerson?: boolean;
  attempt: number;
  cwd: string;
  /** The commit that the workspace was cut from, in a folder of git objects that no agent can write. */
  base?: { commit: string; objects: string } | undefined;
  /** The operator's home, if the project is the operator's own. */
  operatorsHome?: string | undefined;
  /** Where the project's plan files lie, if it has any. The agent may read it. */
  projectFolder?: string | undefined;
  /** The program's HOME: private to this workspace, writable, and kept from turn to turn. */
  home: string;
  /** The engineer's own, which a program sees only if it is granted them. */
  folders: {
    /** It lasts as long as `home` does. */
    kept: string;
    /** It is empty at first, and deleted when the turn ends. */
    scratch: string;
  };
  /** The values that a grant of a variable draws on: the runner's, and the project's stored ones. */
  variables: NodeJS.ProcessEnv;
  /** The session to go on with, if there is one. A session that cannot be found starts afresh. */
  session: string | undefined;
  /** The running cost that was last remembered with that session. */
  sessionUsd?: number | undefined;
  /** An earlier run of this turn was cut off. Its edits are still in `cwd`. */
  interrupted: boolean;
  /** Hosts that the sandbox refused in the turn before this one. */
  closedHosts?: string[] | undefined;
  /** In a session: a person stopped the turn before this one. */
  stopped?: boolean | undefined;
  /** In a session: how its last prompts went, for an agent that has no conversation to go on with. */
  earlier?: { prompt: string; reply: string }[] | undefined;
  /** The owner's answer to the permission that ended the last turn. */
  permission: JobInput<'RunTurn'>['permission'];
  /** Whether Bloom's sandbox confines what `launch` starts, the paths it may write, and exceptions. */
  sandbox: { confined: boolean; writable: string[]; readOnly?: string[] };
  /** Opens hosts to the turn's programs, and carries their requests out with a key added. */
  network: Pick<Connection, 'allow' | 'relay' | 'refusals'>;
  /**
   * Bloom's API, as this turn may use it: at `url` for the engineer itself, and at `urlInside` for
   * its programs. In a session, `mcp` is where they find the workspace's tools.
   */
  bloom: { url: string; urlInside: string; token: string; project: string; mcp?: string };
  /** When it aborts, stop. The runner ends every process that `launch` started, whatever happens. */
  signal: AbortSignal;
  /** The only way to start a program: in `cwd`, in the sandbox, with `bloom` on its PATH. */
  launch: (launch: Launch) => ChildProcessWithoutNullStreams;
  /** What runs now, of all that `launch` started. */
  running: () => Promise<RunningCommand[]>;
  /** While `isBusy`, silence is no stall: it waits for a command that has a time limit of its own. */
  excuseSilence: (isBusy: () => boolean) => void;
  /** Adds to the transcript, and counts as a sign of life. The runner redacts it. */
  say: (entry: Said) => void;
  /** Reports one model call as soon as it is known, so that a budget can stop a turn midway. */
  spend: (usage: Usage) => void;
  /**
   * Call as soon as the session's id is known, so that a crash does not lose it. An agent that
   * states only a running cost also gives `usd`: how much of that has been reported.
   */
  rememberSession: (session: string, usd?: number) => void;
}

export type TurnEnding =
  | { outcome: 'finished' | 'failed'; summary: string }
  | { outcome: 'needs_permission'; summary: string; permission: Permission };

/** A coding agent. The runner commits whatever it leaves uncommitted. */
export interface Engineer {
  /** Why it cannot run here, with the remedy; or null. Calls no model. */
  problem(): Promise<string | null>;
  /**
   * Trouble that is not the work's fault (a limit, a key, the network) is a thrown `JobFailure`.
   * It also rejects when `turn.signal` aborts.
   */
  work(turn: Turn): Promise<TurnEnding>;
}
