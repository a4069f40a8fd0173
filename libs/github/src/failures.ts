import { type Failure, JobFailure } from '@bloom/contracts';
import { withNetworkAdvice } from '@bloom/network';
import { RequestError } from 'octokit';

/** GitHub refused, or could not be reached. It has no cause, as Octokit's holds the request. */
export class GitHubError extends JobFailure {
  readonly status: number;
  /** GitHub's own words. */
  readonly reason: string;

  constructor(failure: Failure, status: number, reason: string) {
    super(failure);
    this.status = status;
    this.reason = reason;
  }
}

export const setupFailure = (message: string) => new JobFailure({ kind: 'setup', message });

export function limitFailure(until: number) {
  const resetsAt = new Date(until).toISOString();
  const message = `GitHub's rate limit is reached. Bloom can go on at ${resetsAt}.`;
  return new JobFailure({ kind: 'limit', message, resetsAt });
}

/** When a rate limit ends, or undefined if this refusal is not one. */
export function limitedUntil(error: unknown): number | undefined {
  if (!(error instanceof RequestError) || ![403, 429].includes(error.status)) return undefined;
  const headers = error.response?.headers ?? {};
  const seconds = Number(headers['retry-after']);
  if (seconds >= 0) return Date.now() + seconds * 1000;
  const reset = Number(headers['x-ratelimit-reset']);
  if (headers['x-ratelimit-remaining'] === '0' && reset > 0) {
    return Math.max(reset * 1000, Date.now()) + 1000;
  }
  return error.status === 429 || /rate limit/i.test(error.message)
    ? Date.now() + 60_000
    : undefined;
}

export function classify(error: RequestError): GitHubError {
  const { status, request, response } = error;
  const { host, pathname } = new URL(request.url);
  const reason = withNetworkAdvice(error)
    .replace(/ - https?:\S+$/, '')
    .slice(0, 500);
  const said = `GitHub answered ${status} to ${request.method} ${pathname}: ${reason}`;
  const failing = (kind: Failure['kind'], message: string) =>
    new GitHubError({ kind, message }, status, reason);

  if (!response) return failing('environment', `GitHub at ${host} could not be reached: ${reason}`);
  if (status >= 500 || status === 408) return failing('environment', said);
  if (status === 401) {
    return failing(
      'credential',
      `${said}. Renew BLOOM_GITHUB_TOKEN, or check BLOOM_GITHUB_APP_ID and BLOOM_GITHUB_PRIVATE_KEY.`,
    );
  }
  if (status === 403 || status === 404) {
    return failing('setup', `${said}. Check that it exists, and that the token or App has access.`);
  }
  return failing('setup', said);
}

export const refusedWith = (error: unknown, ...statuses: number[]): error is GitHubError =>
  error instanceof GitHubError && statuses.includes(error.status);

export const GONE = [404, 410];

/** Gives undefined where GitHub answers with one of these statuses. */
export async function unless<T>(statuses: number[], asking: Promise<T>): Promise<T | undefined> {
  try {
    return await asking;
  } catch (error) {
    if (refusedWith(error, ...statuses)) return undefined;
    throw error;
  }
}
