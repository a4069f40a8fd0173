import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { Grants, Repo, Workspace } from '@bloom/contracts';
import { LARGEST_COPY_BYTES } from './copies/listing.ts';
import type { Host } from './host.ts';
import {
  type Redact,
  redactor,
  withoutUrlPasswords,
  secretsIn,
  spellingsOf,
  variablesIn,
} from './redaction.ts';
import { registrySecrets } from './toolchain/registries/registries.ts';

/** A shorter value, such as the password `postgres`, turns up in honest code. */
const SHORTEST_UNMISTAKABLE = 16;

/** With `APP_NAME=shop`, every mention of the shop in a summary, and so in a commit, would be a blank. */
const DESCRIBES =
  /(^|_)(NAME|TITLE|ENV|MODE|LEVEL|LOCALE|LANG|TZ|TIMEZONE|DRIVER|CONNECTION|CHANNEL|DB|DATABASE|SCHEMA|THEME|PROVIDER|FORMAT)$/i;
const PLAIN_WORDS = /^[\p{L} ._/-]{0,30}$/u;

interface Sources {
  /** Bloom's own settings. */
  env: object;
  host: Host;
  /** The credentials that are stored for the project. */
  variables?: Record<string, string>;
}

/**
 * The one list of what Bloom knows to be secret, for one job. The gate, transcripts and agents'
 * messages all use it.
 */
export class Secrets {
  readonly #secrets = new Set<string | undefined>();
  /** Other values of env files and granted variables. They are redacted, and may be harmless. */
  readonly #private = new Set<string | undefined>();
  readonly #host: Host;
  #redact: Redact | undefined;
  #redactCode: Redact | undefined;

  constructor({ env, host, variables = {} }: Sources) {
    this.#host = host;
    this.add([...Object.values(variables), ...secretsIn(variables)]);
    this.add([...secretsIn(env), ...secretsIn(host.env), ...registrySecrets(host)]);
  }

  readonly redact: Redact = (text) =>
    (this.#redact ??= redactor([...this.#secrets, ...this.#private]))(text);

  /**
   * For committed text that a model must be able to read. Every line keeps its place, and a short
   * plain word is left: with `DB_PASSWORD=password`, a sign-in page would otherwise be all blanks.
   */
  readonly redactCode: Redact = (text) => {
    const isLong = (value = '') => value.length >= SHORTEST_UNMISTAKABLE;
    this.#redactCode ??= redactor(
      [
        ...[...this.#secrets].filter((secret = '') => isLong(secret) || /[^a-z]/i.test(secret)),
        ...[...this.#private].filter(isLong),
      ],
      { inCode: true },
    );
    return withoutUrlPasswords(this.#redactCode(text));
  };

  /** The spellings of each secret that is long enough for no code to hold it by chance. */
  get unmistakable(): string[][] {
    const lines = [...this.#secrets].flatMap((secret = '') => secret.split('\n'));
    return [...new Set(lines.map((line) => line.trim()))]
      .filter((line) => line.length >= SHORTEST_UNMISTAKABLE && !line.startsWith('-----'))
      .map(spellingsOf);
  }

  /** Whether the text holds one of those. */
  isIn = (text: string) => this.unmistakable.flat().some((secret) => text.includes(secret));

  add(secrets: readonly (string | undefined)[]): void {
    for (const secret of secrets) this.#secrets.add(secret);
    this.#redact = this.#redactCode = undefined;
  }

  addGranted(grants: Partial<Grants> | undefined): void {
    const names = grants?.env ?? [];
    this.#addVariables(Object.fromEntries(names.map((name) => [name, this.#host.env[name]])));
  }

  /** The originals are read too, since an agent may have moved or changed its copies. */
  async addWorkspace(
    workspace: Pick<Workspace, 'path' | 'copied' | 'withheld' | 'copiedFrom'>,
    repo: Repo,
  ): Promise<void> {
    this.addGranted(repo.grants);
    this.add(registrySecrets(this.#host, repo.path));
    const { path, copied, withheld = [], copiedFrom = repo.path } = workspace;
    const files = [
      ...copied.map((name) => join(path, name)),
      ...[...copied, ...withheld].map((name) => join(copiedFrom, name)),
    ];
    for (const file of new Set(files)) {
      const variables = Object.entries(variablesIn(await readEnvFile(file)));
      const kept = variables.filter(([name, it]) => !DESCRIBES.test(name) || !PLAIN_WORDS.test(it));
      this.#addVariables(Object.fromEntries(kept));
    }
  }

  #addVariables(variables: Record<string, string | undefined>): void {
    for (const value of Object.values(variables)) this.#private.add(value);
    this.add(secretsIn(variables));
  }
}

/** An agent may have put anything in its place, such as a pipe that never ends. */
export async function readEnvFile(path: string): Promise<string> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch(() => null);
  if (!file) return '';
  try {
    const stats = await file.stat();
    return stats.isFile() && stats.size <= LARGEST_COPY_BYTES ? await file.readFile('utf8') : '';
  } finally {
    await file.close();
  }
}
