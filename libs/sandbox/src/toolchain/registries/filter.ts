import { statSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { destinationsIn } from '../../network/rules.ts';
import { redactor, secretsIn } from '../../redaction.ts';
import { realPath } from '../../view/paths.ts';
import { programPaths } from '../../view/toolchains.ts';
import type { Site } from '../part.ts';
import type { Change } from './formats.ts';
import type { Source } from './sources.ts';

// These are matched against a key in lower case, with only its letters left.
const SECRET =
  /(auth|authident|token|password|passphrase|secret|key|^master|httpheaderspropertyvalue)$/;
/** They mean nothing without a secret, and some tools fail on finding them alone. */
const BESIDE_SECRET = /(alwaysauth|username|email)$/;
const CLIENT_CERTIFICATE = /(keyfile|certfile|clientcert)(path)?$/;
const READ_PATH =
  /(cafile(path)?|cert|cainfo|truststore|findlinks|constraints?|^source.*(directory|localregistry)|javahome)$/;
/** Without its password no program reaches anything, so all get it, as they get `HTTPS_PROXY`. */
const PROXY = /(?<!go)proxy$/;

/** Every part of a proxy's settings, Maven's and Gradle's too. */
const OF_PROXY = /(?<!go|no)proxy(host|port|user|password)?$|^proxies/;

const SIGN_IN_OF_URL = /(?<=https?\\?:\/\/)([^\s/]*)@/g;

export const withoutSignIn = (text: string) => text.replace(SIGN_IN_OF_URL, '');

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A password may hold a `%` that was never encoded.
    return text;
  }
}

/** The `user:password` of each URL in the text. */
export const signInsIn = (text: string) =>
  [...text.matchAll(SIGN_IN_OF_URL)].map(([, pair = '']) => decoded(pair));

/** A secret as a tool may print it: out of base64, and without the user's name or `Bearer`. */
function formsOf(secret: string): string[] {
  const plain = Buffer.from(secret, 'base64').toString();
  const wholes = /^[ -~]+$/.test(plain) ? [secret, plain] : [secret];
  return wholes.flatMap((whole) => [whole, whole.replace(/^[^: ]*[: ]/, '')]);
}

/** Decides what one program gets of the owner's settings, and notes what those settings name. */
export class Filter {
  readonly secrets = new Set<string>();
  /** Certificates, and other paths that the settings which were kept need. */
  readonly read: string[] = [];
  /** The hosts of the addresses in them. */
  readonly hosts = new Set<string>();
  /** The same with their ports, and with the hosts that a token is for. */
  readonly destinations = new Set<string>();
  /** The address of a proxy that they name. */
  proxy: string | undefined;

  constructor(private readonly site: Pick<Site, 'host' | 'checkout' | 'isGated'>) {}

  /** The change that leaves a program its share of one source. */
  for(source: Pick<Source, 'reference' | 'omit' | 'signIn'>, withTokens: boolean): Change {
    return (keys, given) => {
      const path = keys.join('.');
      const key = path.toLowerCase().replace(/[^a-z]/g, '');
      const { value, referred } = this.#expand(given, source.reference);
      if (source.omit?.(path, value)) return undefined;
      const isSecret =
        SECRET.test(key) && !BESIDE_SECRET.test(key) && !/^(true|false)$/.test(value);
      const hidesSecret = redactor(referred)(withoutSignIn(value)) !== withoutSignIn(value);
      this.#note([...referred, ...(isSecret ? formsOf(value) : []), ...passwordsIn(value)]);

      if (OF_PROXY.test(key)) {
        if (/^https?:/.test(value)) this.proxy ??= value;
        if (this.site.isGated) return undefined;
      } else {
        // npm writes a token's host into its key, as `//host/:_authToken`.
        const named = `${path.replace(/^(?=\/\/)/, 'https:')} ${isSecret ? '' : value}`;
        for (const destination of destinationsIn(named)) this.destinations.add(destination);
      }
      for (const [, host = ''] of withoutSignIn(value).matchAll(/https?:\/\/([\w.-]+)/g))
        this.hosts.add(host);
      if (isSecret || hidesSecret || BESIDE_SECRET.test(key) || source.signIn?.test(path)) {
        return withTokens ? value : undefined;
      }
      if (CLIENT_CERTIFICATE.test(key)) return withTokens ? this.#shown(value) : undefined;
      const kept = withTokens || PROXY.test(key) ? value : withoutSignIn(value);
      if (READ_PATH.test(key)) return this.#shown(kept);
      return /^~?\//.test(kept) ? this.#ofMachine(kept) : kept;
    };
  }

  /** Whether the text has a secret of the settings seen so far, as it stands or in base64. */
  findsSecretIn(text: string): boolean {
    const encoded = (secret: string) => Buffer.from(secret).toString('base64');
    return [...this.secrets].some(
      (secret) => text.includes(secret) || text.includes(encoded(secret)),
    );
  }

  #note(secrets: string[]): void {
    // A reference to a variable that is not set is no secret, and a tool's complaint must name it.
    for (const secret of secrets) if (secret && !secret.includes('${')) this.secrets.add(secret);
  }

  /** A reference to a variable that is not set stays, for the tool to judge. */
  #expand(text: string, reference: RegExp | undefined) {
    const referred: string[] = [];
    const value = !reference
      ? text
      : text.replace(reference, (whole, name: string) => {
          const found = this.site.host.env[name];
          referred.push(...secretsIn({ [name]: found }));
          return found || whole;
        });
    return { value, referred };
  }

  #absolute(path: string): string {
    const { host, checkout } = this.site;
    const absolute = path.startsWith('~/') ? resolve(host.ownerHome, path.slice(2)) : path;
    return checkout.inWorkspace(absolute) ?? absolute;
  }

  /** One path, or several with spaces between. */
  #shown(value: string): string {
    const words = realPath(this.#absolute(value)) ? [value] : value.split(/(\s+)/);
    const paths = words.map((word) => this.#absolute(word));
    this.read.push(
      ...paths.map((path) => path.replace(/^file:\/\//, '')).filter((path) => isAbsolute(path)),
    );
    return paths.join('');
  }

  /** A program, such as a linker, is shown. Any other path is where the owner's tool writes: a cache or a prefix. */
  #ofMachine(value: string): string | undefined {
    const path = this.#absolute(value);
    if (this.site.checkout.inWorkspace(value)) return path;
    const stats = realPath(path) ? statSync(path) : undefined;
    if (!stats?.isFile() || !(stats.mode & 0o111)) return undefined;
    this.read.push(...programPaths(path, this.site.host.ownerHome));
    return path;
  }
}

function passwordsIn(text: string): string[] {
  const written = [...text.matchAll(SIGN_IN_OF_URL)].map(([, pair = '']) => pair);
  return [...written, ...signInsIn(text)].flatMap((pair) => {
    // Alone before the `@`, a token looks like a user's name, and only its length tells.
    if (!pair.includes(':')) return pair.length >= 16 ? [pair] : [];
    const [user = ''] = pair.split(':');
    return [pair, pair.slice(user.length + 1), ...(user.length >= 32 ? [user] : [])];
  });
}
