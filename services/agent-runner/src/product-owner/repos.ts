import type { Code, HostInput, HostRequest, Reading } from '@bloom/contracts';
import { codeTools } from '@bloom/contracts';
import { ANY_HOST, askHost, messageOf } from '@bloom/event-log';
import type { RepoReader } from '@bloom/product-owner';
import type { Runner } from '../runner.ts';
import { unlessAborted } from '../waiting.ts';

/** Longer than git-worker's own limit on one reading. */
const ANSWER_MS = 90_000;

export interface Reader {
  /** Differs for each run of a job. git-worker keeps what it has worked out under it. */
  id: string;
  account: string;
  project: string | undefined;
  signal: AbortSignal;
  /** Hears which commit is read, once that is first needed. */
  onPinned: (commit: string | null) => void;
}

/** Only git-worker looks in a repo, so each reading is a request to it. */
export function openRepo({ log, env }: Runner, code: Code, reader: Reader): RepoReader {
  const { repo, change } = code;
  const { id, account, project, signal } = reader;
  // Every host has a shared repo, and this one's clone then serves `run` too.
  const host = repo.shared ? env.BLOOM_HOST_ID : repo.host;
  const ask = <R extends HostRequest>(request: R, input: HostInput<R>, to = host) =>
    unlessAborted(askHost(log, to, request, input, ANSWER_MS), signal);

  let pinning: Promise<string | null> | undefined;
  async function pin() {
    pinning ??= (async () => {
      const commit = change?.head ?? (await ask('PinCode', code)).commit;
      reader.onPinned(commit);
      return commit;
    })();
    return { repo, project, reader: id, commit: await pinning };
  }

  async function withReasons(commits: Reading, input: unknown): Promise<Reading> {
    const { commit } = await pin();
    if (commits.isError || commit === null) return commits;
    const about = { account, repo: repo.path, commit, ...codeTools.history.parse(input) };
    const { text } = await ask('ReadReasons', about, ANY_HOST).catch((error: unknown) => ({
      text: `Bloom's own record of it cannot be read now: ${messageOf(error)}`,
    }));
    return { text: [commits.text, text].filter(Boolean).join('\n\n') };
  }

  return {
    name: repo.name,
    async call(tool, input) {
      const reading = await ask('ReadCode', { ...(await pin()), tool, input });
      return tool === 'history' ? withReasons(reading, input) : reading;
    },
    describe: async (as) => (await ask('MapCode', { ...(await pin()), as })).text,
    missing: async (paths) => (await ask('FindMissing', { ...(await pin()), paths })).missing,
    async conventions(paths) {
      const pinned = await pin();
      return ask('ReadConventions', { ...pinned, commit: change?.base ?? pinned.commit, paths });
    },
  };
}
