import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { type Payer, payerVariables } from '@bloom/llm';
import { destinationsIn, isWithin } from '@bloom/sandbox';
import type { Environment } from '@bloom/settings';
import type { Turn } from '../engineer.ts';
import { ANTHROPIC_URL, HOSTS, pick } from '../keys/providers.ts';
import { standInsFor } from '../keys/stand-in.ts';

/** What Claude Code needs in order to pay. Its commands and its tools get none of it but the hosts. */
export interface Means {
  variables: NodeJS.ProcessEnv;
  hosts?: string[];
  read?: string[];
  write?: string[];
  /** Parts of those that have nothing to do with paying. */
  hidden?: string[];
  keychain?: boolean;
  /** The owner's `.claude.json`, where that is what holds the sign-in. */
  globalConfig?: string;
}

/** Bloom opens none of the files that it names here. Claude Code reads them, and renews what they hold. */
export async function meansOf(payer: Payer, turn: Turn, env: Environment): Promise<Means> {
  const variables = payerVariables(payer, env);
  const hosts = [...HOSTS.anthropic, ...destinationsIn(variables.ANTHROPIC_BASE_URL ?? '')];
  const inKeychain = process.platform === 'darwin' && { keychain: true };
  const keychains = inKeychain ? [join(homedir(), 'Library/Keychains')] : [];
  // It names the keychain's entry too, which has no suffix while this is empty.
  const stored = { ...variables, CLAUDE_SECURESTORAGE_CONFIG_DIR: env.CLAUDE_CONFIG_DIR ?? '' };

  switch (payer.kind) {
    case 'key': {
      const standIns = standInsFor(turn);
      const url = await standIns.url(variables.ANTHROPIC_BASE_URL ?? ANTHROPIC_URL, payer.key);
      return { variables: { [payer.variable]: standIns.key(payer.key), ANTHROPIC_BASE_URL: url } };
    }
    case 'bedrock':
      return bedrock(variables);
    case 'vertex':
      return vertex(variables);
    case 'oauth-token':
      return { variables, hosts };
    case 'subscription': {
      // Renewing takes a lock beside the file and then replaces the file, so it needs the folder.
      const folder = resolve(env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude'));
      const write = [folder, join(folder, '.credentials.json'), ...keychains];
      return { variables: stored, hosts, write, hidden: historyIn(folder), ...inKeychain };
    }
    case 'console-key': {
      const globalConfig = resolve(env.CLAUDE_CONFIG_DIR ?? homedir(), '.claude.json');
      const means = { hosts, read: [globalConfig], write: keychains, globalConfig };
      return { variables: inKeychain ? stored : variables, ...means, ...inKeychain };
    }
    case 'console-profile': {
      const { ANTHROPIC_CONFIG_DIR: named, XDG_CONFIG_HOME: xdg } = process.env;
      const folder = named || join(xdg || join(homedir(), '.config'), 'anthropic');
      const profile = { ...pick(process.env, ['ANTHROPIC_PROFILE']), ANTHROPIC_CONFIG_DIR: folder };
      return { variables: { ...variables, ...profile }, hosts, write: [folder] };
    }
  }
}

/** All that the owner's folder holds but the sign-in and its locks. A link leads to nothing that is shown. */
function historyIn(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries
    .filter((it) => !it.isSymbolicLink() && !/^\.credentials|\.lock\b/.test(it.name))
    .map(({ name }) => join(folder, name));
}

const valuesIn = (variables: NodeJS.ProcessEnv, shape: RegExp) =>
  Object.entries(variables).flatMap(([name, path]) => (path && shape.test(name) ? [path] : []));

const addressesIn = (variables: NodeJS.ProcessEnv) =>
  valuesIn(variables, /_URL(_|$)/).flatMap(destinationsIn);

/** A profile may name any region, for the model or for signing in, and no wildcard fits the middle of a name. */
const AWS_REGIONS = Object.entries({
  us: 'east-1 east-2 west-1 west-2 gov-east-1 gov-west-1',
  eu: 'central-1 central-2 north-1 south-1 south-2 west-1 west-2 west-3',
  ap: 'northeast-1 northeast-2 northeast-3 south-1 south-2 southeast-1 southeast-2 southeast-4',
  ca: 'central-1',
  sa: 'east-1',
}).flatMap(([area, places]) => places.split(' ').map((place) => `${area}-${place}`));

function bedrock(variables: NodeJS.ProcessEnv): Means {
  const regions = new Set([...AWS_REGIONS, ...valuesIn(variables, /^AWS_(DEFAULT_)?REGION$/)]);
  const services = ['bedrock-runtime', 'bedrock', 'sts', 'portal.sso', 'oidc'];
  const hosts = [...regions].flatMap((region) =>
    services.map((service) => `${service}.${region}.amazonaws.com`),
  );
  const folder = join(homedir(), '.aws');
  // Kubernetes replaces a token's file, so its folder is shown.
  const tokens = valuesIn(variables, /^AWS_WEB_IDENTITY_TOKEN_FILE$/)
    .map(dirname)
    .filter((path) => isWithin(path, '/var/run/secrets'));
  return {
    variables: { ...variables, AWS_EC2_METADATA_DISABLED: 'true' },
    hosts: [...hosts, 'sts.amazonaws.com', ...addressesIn(variables)],
    read: [folder, ...tokens, ...valuesIn(variables, /^AWS_\w+_FILE$/)],
    write: [join(folder, 'sso/cache')],
  };
}

function vertex(variables: NodeJS.ProcessEnv): Means {
  const regions = ['us-east5', ...valuesIn(variables, /^(CLOUD_ML_REGION|VERTEX_REGION_\w+)$/)];
  const services = ['aiplatform', 'oauth2', 'sts', 'iamcredentials', 'www'];
  const regional = regions.flatMap((region) => [
    `${region}-aiplatform`,
    `aiplatform.${region}.rep`,
  ]);
  const gcloud = variables.CLOUDSDK_CONFIG ?? join(homedir(), '.config/gcloud');
  const file =
    variables.GOOGLE_APPLICATION_CREDENTIALS ??
    join(gcloud, 'application_default_credentials.json');
  return {
    variables: { ...variables, ...(existsSync(file) && { GOOGLE_APPLICATION_CREDENTIALS: file }) },
    hosts: [
      ...[...services, ...regional].map((name) => `${name}.googleapis.com`),
      ...addressesIn(variables),
    ],
    read: [file],
  };
}
