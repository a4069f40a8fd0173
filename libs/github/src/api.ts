import { setTimeout as sleep } from 'node:timers/promises';
import { JobFailure } from '@bloom/contracts';
import { LRUCache } from 'lru-cache';
import { Octokit, RequestError } from 'octokit';
import pLimit from 'p-limit';
import { z } from 'zod';
import { classify, GitHubError, limitedUntil, limitFailure, setupFailure } from './failures.ts';
import { identify, type Identity } from './identity.ts';
import { createThrottle } from './throttle.ts';
import type { GitHubOptions } from './types.ts';

/** The newest that every supported Enterprise Server has. The next drops `merge_commit_sha`. */
const API_VERSION = '2022-11-28';
const PAGE_SIZE = 100;
const MOST_PAGES = 200;
const TRIES = 3;
const TIMEOUT_MS = 30_000;
const CACHE_CHARACTERS = 64_000_000;

type Parameters = Record<string, unknown>;
type WriteRoute = `${'POST' | 'PATCH' | 'PUT' | 'DELETE'} /${string}`;

/** One repo's REST API. Paths are templates below `/repos/{owner}/{repo}`. */
export interface Api {
  name: string;
  identity(): Promise<Identity>;
  get<T>(path: string, schema: z.ZodType<T>, parameters?: Parameters): Promise<T>;
  /** Every page. `within` names the field that holds the items, if a page is an object. */
  list<T>(path: string, item: z.ZodType<T>, parameters?: Parameters, within?: string): Promise<T[]>;
  write<T>(route: WriteRoute, schema: z.ZodType<T>, parameters: Parameters): Promise<T>;
  /** For what REST cannot do. `schema` is that of the reply's `data`. */
  graphql<T>(query: string, schema: z.ZodType<T>, variables: Parameters): Promise<T>;
}

/** For a reply that Bloom does not read. */
export const Ignored = z.unknown();

/** GraphQL refuses with a 200, and gives its reasons here. */
const GraphQlReply = z.object({
  data: z.unknown().optional(),
  errors: z.array(z.object({ message: z.string() })).optional(),
});

interface Page {
  data: unknown;
  /** The query of the next page. Only that is followed, so the token goes to no other address. */
  next?: Record<string, string>;
}

/** Gives each repo's API. They share the limits and the cache, as they share the credential. */
export function openApi(options: GitHubOptions): (name: string) => Api {
  const Client = clientFor(options);
  const octokit = new Client();
  const identityIn = identify(options.auth, Client);
  const throttle = createThrottle(options);
  const cache = new LRUCache<string, Page & { etag: string }>({
    maxSize: CACHE_CHARACTERS,
    sizeCalculation: (page) => JSON.stringify(page).length,
  });
  // Enterprise Server has /api/graphql beside /api/v3.
  const graphQlUrl = `${options.apiUrl.replace(/(\/v3)?\/*$/, '')}/graphql`;
  const [reading, writing, identifying] = [pLimit(8), pLimit(1), pLimit(1)];

  return (name) => {
    const repo = splitName(name);

    async function attempt<T>(write: boolean, act: (identity: Identity) => Promise<T>): Promise<T> {
      let renew = false;
      for (let tries = 1; ; tries++) {
        await throttle.admit(write);
        try {
          return await act(await identifying(() => identityIn(repo, renew)));
        } catch (error) {
          options.signal?.throwIfAborted();
          if (!(error instanceof RequestError)) throw error;
          const until = limitedUntil(error);
          if (until !== undefined) {
            throttle.pause(until);
            if (tries === TRIES) throw limitFailure(until);
            continue;
          }
          renew = error.status === 401 && 'appId' in options.auth;
          // A write that broke may have taken effect: only its operation, which looks, repeats it.
          const passing = renew || (error.status >= 500 && !write);
          if (!passing || tries === TRIES) throw classify(error);
          await sleep(250 * tries ** 2, undefined, { signal: options.signal });
        }
      }
    }

    const read = (path: string, parameters: Parameters, within?: string) =>
      attempt(false, async ({ token }): Promise<Page> => {
        const route = `GET /repos/{owner}/{repo}${path}`;
        const { url } = octokit.request.endpoint(route, { ...parameters, ...repo });
        const cached = cache.get(url);
        const headers = { authorization: `token ${token}`, 'if-none-match': cached?.etag };
        try {
          const reply = await octokit.request(route, { ...parameters, ...repo, headers });
          const page = { data: reply.data as unknown, next: nextQuery(reply.headers.link) };
          const items = itemsOf(page, within);
          // A full last page keeps its ETag when another page comes after it.
          const brimming = !page.next && Array.isArray(items) && items.length === PAGE_SIZE;
          const { etag } = reply.headers;
          if (etag && !(brimming && 'page' in parameters)) cache.set(url, { ...page, etag });
          return page;
        } catch (error) {
          if (cached && error instanceof RequestError && error.status === 304) return cached;
          throw error;
        }
      });

    return {
      name,
      identity: () => attempt(false, (identity) => Promise.resolve(identity)),

      get: async (path, schema, parameters = {}) =>
        parse(schema, (await reading(read, path, parameters)).data, path),

      async list(path, item, parameters = {}, within) {
        const pages = [];
        let query: Parameters | undefined = { page: 1 };
        while (query) {
          if (pages.length === MOST_PAGES) {
            throw setupFailure(
              `${name}${path} lists more than the ${MOST_PAGES * PAGE_SIZE} items that Bloom reads.`,
            );
          }
          const asked: Parameters = { ...parameters, per_page: PAGE_SIZE, ...query };
          const page = await reading(read, path, asked, within);
          pages.push(parse(z.array(item), itemsOf(page, within), path));
          query = page.next;
        }
        return pages.flat(1);
      },

      async write(route, schema, parameters) {
        const full = route.replace(' ', ' /repos/{owner}/{repo}');
        const reply = await writing(() =>
          attempt(true, ({ token }) =>
            octokit.request(full, {
              ...parameters,
              ...repo,
              headers: { authorization: `token ${token}` },
            }),
          ),
        );
        return parse(schema, reply.data, route);
      },

      async graphql(query, schema, variables) {
        const isWrite = query.startsWith('mutation');
        const reply = await (isWrite ? writing : reading)(() =>
          attempt(isWrite, ({ token }) =>
            octokit.request(`POST ${graphQlUrl}`, {
              query,
              variables,
              headers: { authorization: `token ${token}` },
            }),
          ),
        );
        const { data, errors } = parse(GraphQlReply, reply.data, 'GraphQL');
        if (!errors?.[0]) return parse(schema, data, 'GraphQL');
        const reason = errors[0].message.slice(0, 500);
        const message = `GitHub refused a GraphQL request: ${reason}`;
        throw new GitHubError({ kind: 'environment', message }, reply.status, reason);
      },
    };
  };
}

function clientFor({ apiUrl, signal }: GitHubOptions) {
  const quiet = () => {};
  return Octokit.defaults({
    baseUrl: apiUrl.replace(/\/+$/, ''),
    userAgent: 'bloom',
    // Octokit's retries would repeat writes blindly.
    retry: { enabled: false },
    throttle: { enabled: false },
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    request: {
      fetch: (url: string, init: RequestInit & { headers: Record<string, string> }) =>
        fetch(url, {
          ...init,
          headers: { ...init.headers, 'x-github-api-version': API_VERSION },
          signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
        }),
    },
  });
}

function splitName(name: string) {
  const [, owner, repo] = /^(\w[\w-]*)\/(?!\.+$)([\w.-]+)$/.exec(name) ?? [];
  if (owner && repo) return { owner, repo };
  throw setupFailure(
    `${JSON.stringify(name)} is not a GitHub repo's name. Write it as owner/repo.`,
  );
}

function nextQuery(link = '') {
  const url = /<([^<>]+)>;\s*rel="next"/.exec(link)?.[1];
  return url ? Object.fromEntries(new URL(url).searchParams) : undefined;
}

const itemsOf = ({ data }: Page, within?: string) =>
  within ? (data as Parameters | null)?.[within] : data;

function parse<T>(schema: z.ZodType<T>, data: unknown, path: string): T {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  // Octokit gives an empty body for a reply that was cut short, so trying again may help.
  const fault = z.prettifyError(result.error).slice(0, 300);
  const message = `GitHub's reply for ${path || 'the repo'} could not be read. If this lasts, check BLOOM_GITHUB_API_URL.\n${fault}`;
  throw new JobFailure({ kind: 'environment', message }, { cause: result.error });
}
