import type { CodeTool, Reading, TaskPart, TranscriptEntry } from '@bloom/contracts';
import type { Ability } from '@bloom/llm';

/** One repo, at the one commit that a job reads. */
export interface RepoReader {
  name: string;
  call(tool: CodeTool, input: unknown): Promise<Reading>;
  describe(as: 'map' | 'survey'): Promise<string>;
  /** Those of the paths that are neither a file nor a folder. */
  missing(paths: string[]): Promise<string[]>;
  /** What the base of the change under review says of these paths. */
  conventions(paths: string[]): Promise<{ text: string; generated: string[] }>;
}

/** What one job may look at besides its input, and who is told of that. */
export interface Access {
  repos: RepoReader[];
  /** Set where commands can run in a sandboxed checkout of the change. */
  run?: (command: string) => Promise<Reading>;
  readTask?: (task: string, part: TaskPart) => Promise<Reading>;
  /** How many tools the job may call, and how many tokens its conversation may grow to. */
  limits: { calls: number; tokens: number };
  redact: (text: string) => string;
  /** Adds to the job's transcript. */
  record(entry: Pick<TranscriptEntry, 'kind' | 'tool' | 'call' | 'text' | 'failed'>): void;
  /** Throws if the budget is spent. Awaited before each call to a model that has tools. */
  requireBudget(): Promise<void>;
  /** Tells the owner that the job goes on without something, as its model takes none. */
  tellOfLack(lacks: Ability): Promise<void>;
}
