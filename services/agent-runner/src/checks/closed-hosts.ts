import { join } from 'node:path';
import { type Cause, CERTIFICATE_CHECKER } from '@bloom/contracts';
import { code, type Excerpt } from '@bloom/domain';
import { readEnvFile, type Redact } from '@bloom/sandbox';
import type { Surroundings } from './diagnosis.ts';

const NO_SUCH_NAME =
  /ENOTFOUND|EAI_AGAIN|getaddrinfo|could ?n.t (resolve|translate) host|no such host|name or service not known|UnknownHost|ERR_NAME_NOT_RESOLVED|fetch failed|\b403\b/i;
const NO_CONNECTION =
  /ECONNREFUSED|ECONNRESET|connect EPERM|refused|(can.?t|cannot|could ?n.t|could not|unable to|failed to) (connect|reach)|connect call failed|not permitted/i;

/** How Go and pip say on macOS that they cannot reach the system's certificate checker. */
const NO_CHECKER = /OSStatus -26276/;

export interface Failed {
  command: string;
  excerpt: Excerpt;
  redact: Redact;
  /** The env files of the folder where it ran. */
  copied: readonly string[];
}

/** Blames a failure on the closed network, where the command tried a host that is closed. */
export async function findClosedHosts(
  failed: Failed,
  around: Surroundings,
): Promise<Cause | undefined> {
  const { step, runner } = around;
  const found = [
    ...(NO_CHECKER.test(failed.excerpt.text) ? [CERTIFICATE_CHECKER] : []),
    ...refusedHosts(failed, around),
    ...(await closedPorts(failed, around)),
  ];
  // A name can be made of a secret.
  const hosts = found.filter((host) => failed.redact(host) === host);
  if (hosts.length === 0) return;
  const who = runner.isOperators ? "The repo's `grants.network`" : "Only Bloom's operator";
  return {
    step,
    kind: 'network',
    text: `It tried to reach ${hosts.map(named).join(', ')}, which Bloom's sandbox keeps closed. ${who} can open it.`,
    remedy: { grants: { env: [], read: [], write: [], network: hosts } },
  };
}

function named(host: string): string {
  if (host === CERTIFICATE_CHECKER)
    return `${code(host)} (macOS's certificate checker, which fetches any address that a certificate names)`;
  return code(host) + (host.startsWith('localhost:') ? ' (a server on this machine)' : '');
}

/** A tool may have looked for an update in passing, so tests that fail for other reasons are not held up. */
function refusedHosts({ excerpt }: Failed, { sandbox }: Surroundings): string[] {
  const refusals = sandbox.connection?.refusals ?? [];
  const named = refusals.filter((host) => excerpt.text.includes(host.replace(/:\d+$/, '')));
  if (named.length > 0) return named;
  return !excerpt.failures || NO_SUCH_NAME.test(excerpt.text) ? refusals : [];
}

/** Servers of this machine, such as a test database. Another account must not learn of them. */
async function closedPorts(
  { command, excerpt, copied }: Failed,
  { sandbox: { connection }, runner, repo, cwd }: Surroundings,
): Promise<string[]> {
  if (!connection || !runner.isOperators) return [];
  const complaints = excerpt.text.split('\n').filter((line) => NO_CONNECTION.test(line));
  const named = await connection.closedPortsIn([command, ...complaints].join('\n'));
  if (named.length > 0 || complaints.length === 0) return named;
  // Some clients do not say where they failed to connect, and their settings do.
  const files = await Promise.all(copied.map((name) => readEnvFile(join(cwd, name))));
  const variables = (repo.grants?.env ?? []).map((name) => runner.host.env[name]);
  return connection.closedPortsIn([...files, ...variables].join('\n'));
}
