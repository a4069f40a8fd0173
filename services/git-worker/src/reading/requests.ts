import {
  type CodeTool,
  type CodeToolInput,
  codeTools,
  type HostInput,
  MAX_TOOL_CHARACTERS,
  type Reading,
} from '@bloom/contracts';
import type { HostHandlers } from '@bloom/event-log';
import { LRUCache } from 'lru-cache';
import type { Host } from '../host.ts';
import { tidySubfolder } from '../opening/subfolder.ts';
import { findBranch } from '../repository/branches.ts';
import { Repository } from '../repository/repository.ts';
import { holding, upToDate } from '../sharing/current.ts';
import { findGenerated, quoteConventions } from './conventions.ts';
import { cutLine } from './files.ts';
import { history } from './history.ts';
import { listFiles } from './list-files.ts';
import { describeRepo, NO_FILES } from './map.ts';
import {
  BadCall,
  entriesAt,
  openCommit,
  type PinnedCommit,
  secretsAround,
  tidyPath,
} from './pinned-commit.ts';
import { linesAt, readFile } from './read-file.ts';
import { search } from './search.ts';

/** Its asker has stopped waiting by then. */
const DEADLINE_MS = 60_000;

type Read<Input> = (pinned: PinnedCommit, input: Input) => Reading | Promise<Reading>;

const tools: { [Tool in CodeTool]: Read<CodeToolInput<Tool>> } = {
  list_files: listFiles,
  search,
  read_file: readFile,
  history,
};

/** What agent-runner asks for a model that reads a repo, and ingress for a person who reviews. */
export function readingHandlers(host: Host): HostHandlers {
  // A job makes dozens of calls on one commit, and a large repo takes a while to list.
  const opened = new LRUCache<string, PinnedCommit>({
    maxSize: 500_000,
    sizeCalculation: ({ entries }) => entries.length + 1000,
    ttl: 5 * 60_000,
    ttlAutopurge: true,
  });

  async function open({ commit, reader, ...pin }: Omit<HostInput<'FindMissing'>, 'paths'>) {
    if (commit === null) return null;
    const key = `${reader} ${commit}`;
    const known = opened.get(key);
    const path = known?.repository.path ?? (await holding(host, pin.repo, [commit])).path;
    const repository = await Repository.open(path, AbortSignal.timeout(DEADLINE_MS));
    if (known) return { ...known, repository };
    const repo = { ...pin.repo, path };
    const pinned = await openCommit(host, repository, { ...pin, repo, commit });
    opened.set(key, pinned);
    return pinned;
  }

  return {
    async PinCode({ repo: given, branch }) {
      const repo = await upToDate(host, given);
      const repository = await Repository.open(repo.path);
      return { commit: await findBranch(repository, repo, branch, repo.defaultBranch) };
    },
    async MapCode(input) {
      const pinned = await open(input);
      const subfolder = tidySubfolder(input.repo.subfolder);
      return { text: pinned ? await describeRepo(pinned, subfolder, input.as) : NO_FILES };
    },
    async ReadConventions(input) {
      const base = await open(input);
      if (!base) return { text: '', generated: [] };
      const text = await quoteConventions(base, input.paths);
      return { text, generated: await findGenerated(base, input.paths) };
    },
    async FindGenerated(input) {
      const base = await open(input);
      return { generated: base ? await findGenerated(base, input.paths) : [] };
    },
    async ReadLines(input) {
      const pinned = await open(input);
      return { lines: pinned && (await linesAt(pinned, input.path)) };
    },
    async FindMissing(input) {
      const pinned = await open(input);
      return { missing: input.paths.filter((path) => !pinned || !exists(pinned, path)) };
    },
    async HoldsSecret({ repo, text }) {
      const repository = await Repository.open(repo.path, AbortSignal.timeout(DEADLINE_MS));
      return { holds: (await secretsAround(host, repository, { repo })).isIn(text) };
    },
    async ReadCode({ tool, input, ...pin }) {
      const pinned = await open(pin);
      return pinned ? callTool(pinned, tool, input) : { text: NO_FILES };
    },
  };
}

function exists(pinned: PinnedCommit, path: string): boolean {
  try {
    return entriesAt(pinned, tidyPath(path)).length > 0;
  } catch (error) {
    if (error instanceof BadCall) return false;
    throw error;
  }
}

async function callTool(pinned: PinnedCommit, tool: CodeTool, input: unknown): Promise<Reading> {
  const read = tools[tool] as Read<unknown>;
  let reading: Reading;
  try {
    reading = await read(pinned, codeTools[tool].parse(input));
  } catch (error) {
    const isLate = pinned.repository.signal?.aborted;
    if (!(error instanceof BadCall) && !isLate) throw error;
    const text = error instanceof BadCall ? error.message : 'That took too long. Ask for less.';
    reading = { text, isError: true };
  }
  // A path can hold a secret too.
  return { ...reading, text: cutLine(pinned.redact(reading.text), MAX_TOOL_CHARACTERS) };
}
