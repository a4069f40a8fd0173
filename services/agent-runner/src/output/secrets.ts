import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { Grants, Repo, Workspace } from '@bloom/contracts';
import {
  type Redact,
  redactor,
  registrySecrets,
  secretsIn,
  secretsInEnvFile,
} from '@bloom/sandbox';
import type { Runner } from '../runner.ts';

const MAX_ENV_FILE_BYTES = 1024 * 1024;

/** All that one job must keep out of what it reports. It starts with the keys that it can see. */
export class Secrets {
  readonly #values = new Set<string | undefined>();
  #redact: Redact | undefined;

  constructor(private readonly runner: Pick<Runner, 'env' | 'host' | 'variables'>) {
    this.add([...Object.values(runner.variables ?? {}), ...secretsIn(runner.variables ?? {})]);
    this.add([...secretsIn(runner.env), ...secretsIn(runner.host.env)]);
    this.add(registrySecrets(runner.host));
  }

  readonly redact: Redact = (text) => (this.#redact ??= redactor(this.#values))(text);

  add(values: readonly (string | undefined)[]): void {
    for (const value of values) this.#values.add(value);
    this.#redact = undefined;
  }

  addGranted(grants: Partial<Grants> | undefined): void {
    this.add((grants?.env ?? []).map((name) => this.runner.host.env[name]));
  }

  /** The originals are read too, since an agent may have moved or changed its copies. */
  async addWorkspace({ path, copied }: Workspace, repo: Repo): Promise<void> {
    this.addGranted(repo.grants);
    this.add(registrySecrets(this.runner.host, repo.path));
    const files = copied.flatMap((name) => [join(path, name), join(repo.path, name)]);
    for (const file of files) this.add(secretsInEnvFile(await readEnvFile(file)));
  }
}

/** An agent may have put anything in its place, such as a pipe that never ends. */
async function readEnvFile(path: string): Promise<string> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch(() => null);
  if (!file) return '';
  try {
    const stats = await file.stat();
    return stats.isFile() && stats.size <= MAX_ENV_FILE_BYTES ? await file.readFile('utf8') : '';
  } finally {
    await file.close();
  }
}
