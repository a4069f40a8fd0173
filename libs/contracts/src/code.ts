// How the Product Owner, the Designer and the reviewers read a repo. Each job reads one commit.
import { z } from 'zod';
import { BranchName, CommitId } from './names.ts';
import { Repo } from './settings.ts';

/** What every model that takes images takes. */
export const ImageType = z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']);
export type ImageType = z.infer<typeof ImageType>;

/** A model that had to do its job without something, since it takes none. */
export const ModelLack = z.object({
  provider: z.string(),
  model: z.string(),
  lacks: z.enum(['tools', 'images']),
});
export type ModelLack = z.infer<typeof ModelLack>;

/** The code that a job may read. */
export const Code = z.object({
  repo: Repo,
  /** Read as it is when the job begins. Where it does not exist yet, the default branch is. */
  branch: BranchName,
  /** For a review: `head` is read in place of the branch, and the conventions are `base`'s. */
  change: z.object({ base: CommitId, head: CommitId }).optional(),
});
export type Code = z.infer<typeof Code>;

/** How the checkout for a reviewer's commands is set up. */
export const Trial = z.object({ setup: z.string().optional(), timeoutMinutes: z.number() });
export type Trial = z.infer<typeof Trial>;

const path = z.string().max(4096);
const line = z.int().positive();

/** The input of each tool that git-worker answers, as a model gives it. */
export const codeTools = {
  list_files: z.object({
    path: path.optional().describe("A folder, from the repo's top. Unset: the whole repo."),
    glob: z.string().max(200).optional().describe('Such as `*.test.ts` or `src/**/*.{ts,tsx}`.'),
  }),
  search: z.object({
    pattern: z.string().min(1).max(1000).describe('A regular expression, matched line by line.'),
    path: path.optional().describe('A file or a folder to keep to.'),
  }),
  read_file: z.object({
    path: path.describe("From the repo's top."),
    from: line.optional().describe('The first line. Unset: 1.'),
    to: line.optional().describe('The last line. Unset: as many as fit.'),
  }),
  history: z.object({
    path: path.describe('A file or a folder.'),
    line: line.optional().describe('Keep to the commits that changed this line of the file.'),
  }),
};
export type CodeTool = keyof typeof codeTools;
export type CodeToolInput<Tool extends CodeTool> = z.infer<(typeof codeTools)[Tool]>;

/** The most that one tool gives at once. Claude Code would move a much longer result to a file. */
export const MAX_TOOL_CHARACTERS = 30_000;

export const Reading = z.object({
  text: z.string(),
  isError: z.boolean().optional(),
  image: z.object({ mediaType: ImageType, base64: z.string() }).optional(),
});
export type Reading = z.infer<typeof Reading>;

export const TaskPart = z.enum(['diff', 'log', 'reviews']);
export type TaskPart = z.infer<typeof TaskPart>;

const MACHINE_MADE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go(\.work)?\.sum|Package\.resolved|gradle\.lockfile|\.terraform\.lock\.hcl|(yarn|bun|deno|cargo|poetry|uv|pdm|pipfile|gemfile|composer|mix|pubspec|podfile|flake|pixi)\.lock)$|\.(js|css)\.map$/i;

/** A lock file or a source map, which a program writes in any repo. */
export const isAlwaysGenerated = (path: string) => MACHINE_MADE.test(path);

const pinned = {
  repo: Repo,
  /** Null in a repo that has none. */
  commit: CommitId.nullable(),
  /** Whose secrets to redact. */
  project: z.string().optional(),
  /** Differs for each run of a job, so that git-worker can keep what it works out for that long. */
  reader: z.string(),
};

export const codeRequests = {
  /** git-worker: the commit that a job is to read, where that is a branch's. */
  PinCode: {
    input: Code.pick({ repo: true, branch: true }),
    result: z.object({ commit: CommitId.nullable() }),
  },
  /** git-worker: where to begin. `survey` is longer, and quotes files, for a model with no tools. */
  MapCode: {
    input: z.object({ ...pinned, as: z.enum(['map', 'survey']) }),
    result: z.object({ text: z.string() }),
  },
  /** git-worker: the rules that `commit` sets for these paths, and which of them it calls generated. */
  ReadConventions: {
    input: z.object({ ...pinned, paths: z.array(z.string()) }),
    result: z.object({ text: z.string(), generated: z.array(z.string()) }),
  },
  /** git-worker: only the second of those. */
  FindGenerated: {
    input: z.object({ ...pinned, paths: z.array(z.string()) }),
    result: z.object({ generated: z.array(z.string()) }),
  },
  /** git-worker: a whole file, for a person. Null where it is missing, too large or not text. */
  ReadLines: {
    input: z.object({ ...pinned, path }),
    result: z.object({ lines: z.array(z.string()).nullable() }),
  },
  /** git-worker: those of the paths that are neither a file nor a folder. */
  FindMissing: {
    input: z.object({ ...pinned, paths: z.array(z.string()) }),
    result: z.object({ missing: z.array(z.string()) }),
  },
  /** git-worker: whether a text holds a secret of the env files in this repo's checkout. */
  HoldsSecret: {
    input: z.object({ repo: Repo, text: z.string() }),
    result: z.object({ holds: z.boolean() }),
  },
  /** git-worker: one call of a tool. */
  ReadCode: {
    input: z.object({
      ...pinned,
      tool: z.enum(Object.keys(codeTools) as CodeTool[]),
      input: z.unknown(),
    }),
    result: Reading,
  },
  /** projection: what `bloom why` would tell `account` of these lines. Empty where Bloom wrote none. */
  ReadReasons: {
    input: z.object({
      account: z.string(),
      repo: z.string(),
      commit: CommitId,
      ...codeTools.history.shape,
    }),
    result: z.object({ text: z.string() }),
  },
  /** projection: one part of a task, as its project's owner may read it. */
  ReadTask: {
    input: z.object({ account: z.string(), project: z.string(), task: z.string(), part: TaskPart }),
    result: Reading,
  },
} as const;
