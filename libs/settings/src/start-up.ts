import { createPrivateKey } from 'node:crypto';
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ProjectSettings } from '@bloom/contracts';
import { VARIABLE_NAMES } from './environment.ts';
import { nearest } from './yaml/problems.ts';

type Source = NodeJS.ProcessEnv;

/** Whether the process runs a service. Each is given only its own secrets, and few have a disk. */
type Runs = (service: 'agent-runner' | 'git-worker' | 'ingress') => boolean;

/** Neither is of use without the other. */
const GITHUB_APP = ['BLOOM_GITHUB_APP_ID', 'BLOOM_GITHUB_PRIVATE_KEY'] as const;
const NATS_CLIENT = ['BLOOM_NATS_CERT_FILE', 'BLOOM_NATS_KEY_FILE'] as const;

/** Kubernetes sets these for each Service whose name begins with "bloom". */
const INJECTED = /_SERVICE_(HOST|PORT(_\w+)?)$|_PORT_\d+_(TCP|UDP|SCTP)(_(PROTO|PORT|ADDR))?$/;
const SERVICE_LINK = /^(tcp|udp|sctp):\/\//;
/** What Bloom gives its agents and terminals, in which someone may run another Bloom. */
const HANDED_DOWN =
  /^BLOOM_(ATTACHMENTS|ATTEMPT|PORT_(FIRST|LAST)|PROCESS_TREE|PROJECT|SESSION(_\w+)?|TASK_ID)$/;

function whyUnfitAsHome(home: string): string | undefined {
  let path = resolve(home);
  while (!existsSync(path)) path = dirname(path);
  if (!statSync(path).isDirectory()) return `${path} is not a folder`;
  try {
    accessSync(path, constants.W_OK);
  } catch {
    return `This user cannot write in ${path}`;
  }
}

/** A key in an environment variable is often written on one line. */
export function isPrivateKey(pem: string): boolean {
  try {
    createPrivateKey(pem.replaceAll('\\n', '\n'));
    return true;
  } catch {
    return false;
  }
}

/**
 * What a service would otherwise meet only in the middle of its work. A command that talks to a running
 * Bloom is not held to these. They read the raw values, so that they are named beside any that do not parse.
 */
export function startUpProblems(source: Source, runs: Runs = () => true): string[] {
  const { BLOOM_HOME: home, BLOOM_TIMEZONE: zone, BLOOM_DATABASE_URL: database } = source;
  const appKey = runs('git-worker') && source.BLOOM_GITHUB_PRIVATE_KEY;
  const usesHome = runs('agent-runner') || runs('git-worker');
  const pairs = runs('git-worker') ? [GITHUB_APP, NATS_CLIENT] : [NATS_CLIENT];
  const problems = {
    BLOOM_HOME: home && usesHome && whyUnfitAsHome(home),
    BLOOM_TIMEZONE:
      zone && ProjectSettings.shape.timezone.safeParse(zone).error?.issues[0]?.message,
    // The driver also takes a socket's path.
    BLOOM_DATABASE_URL:
      database &&
      !/^(postgres(ql)?:\/\/|pg:\/\/|socket:|\/)/i.test(database) &&
      'Use postgres://user:password@host:port/database',
    BLOOM_OIDC_CLIENT_ID:
      runs('ingress') &&
      source.BLOOM_OIDC_ISSUER?.trim() &&
      !source.BLOOM_OIDC_CLIENT_ID?.trim() &&
      'Set it beside BLOOM_OIDC_ISSUER',
    BLOOM_GITHUB_PRIVATE_KEY:
      appKey && !isPrivateKey(appKey) && "Give the text of the App's .pem file, not its path",
  };
  return [
    ...Object.entries(problems).flatMap(([name, problem]) =>
      problem ? `${name}: ${problem}` : [],
    ),
    ...pairs.flatMap(([one, other]) => {
      const [set, unset] = source[one] ? [one, other] : [other, one];
      return source[set] && !source[unset] ? `${unset}: Set it beside ${set}, or neither` : [];
    }),
    ...VARIABLE_NAMES.filter(
      (name) => name.endsWith('_PORT') && SERVICE_LINK.test(source[name] ?? ''),
    ).map(
      (name) =>
        `${name}: Kubernetes set this for a Service. Give it a value, or the pod \`enableServiceLinks: false\``,
    ),
  ];
}

/** Warnings only: a variable that is not Bloom's has never stopped it. No value is shown. */
export function unknownVariables(source: Source): string[] {
  const bare = (name: string) => name.replace(/^BLOOM_/i, '');
  const own = VARIABLE_NAMES.filter((name) => name.startsWith('BLOOM_')).map(bare);
  return Object.entries(source).flatMap(([name, value]) => {
    if (!/^BLOOM_/i.test(name) || !value || VARIABLE_NAMES.includes(name)) return [];
    if (INJECTED.test(name) || SERVICE_LINK.test(value) || HANDED_DOWN.test(name)) return [];
    const meant = nearest(bare(name), own);
    return `${name} is not a setting of Bloom's, and is ignored.${meant ? ` Did you mean BLOOM_${meant}?` : ''}`;
  });
}
