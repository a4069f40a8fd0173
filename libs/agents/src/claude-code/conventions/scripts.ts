import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { shellWord } from '@bloom/sandbox';
import { realLocation } from '../../permissions/paths.ts';
import { type File, type Files, filesBelow, type LeaveOut } from './files.ts';

const MAX_COPY_BYTES = 50 * 2 ** 20;

/** A path into the repo's `.claude` folder, and not into the one in a home. */
const IN_CLAUDE_FOLDER = /(?<![\w.-]|(?:~|HOME\}?"?)\/)\.claude\/([\w@-][\w.@-]*)[\w./@-]*/g;

export function writeInto(path: string, content: string | Buffer, isExecutable = false): string {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, content, { mode: isExecutable ? 0o700 : 0o600 });
  return path;
}

export async function copyFiles(files: Files, from: string, to: string, leaveOut: LeaveOut) {
  const found = filesBelow(files, from, leaveOut);
  if (found.reduce((sum, [, { size }]) => sum + size, 0) > MAX_COPY_BYTES) {
    return leaveOut(`the files of ${from}, which are over 50 MiB`);
  }
  const copy = async ([name, file]: [string, File]) =>
    writeInto(join(to, name), await file.read(), file.isExecutable);
  await Promise.all(found.map(copy));
}

export const exportLines = (variables: Record<string, string>, quote = shellWord) =>
  Object.entries(variables)
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
    .map(([name, value]) => `export ${name}=${quote(value)}`);

/**
 * Every hook and MCP server becomes a script that only the commands' sandbox can see. Claude Code is
 * given the script's path and nothing else, so it fills in none of its own variables, and has nothing
 * that it could run, or connect to, beside the sign-in.
 */
export class Scripts {
  /** Every command, hook and server reads this first. */
  readonly variablesScript: string;
  #count = 0;
  readonly #copied = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly cwd: string,
    private readonly base: Files | undefined,
  ) {
    this.variablesScript = join(folder, 'variables.sh');
  }

  /** `sessionFile` is where a `SessionStart` hook may add variables. */
  setVariables(variables: Record<string, string>, sessionFile: string): void {
    const own = { CLAUDE_PROJECT_DIR: this.cwd, CLAUDE_ENV_FILE: writeInto(sessionFile, '') };
    const lines = [...exportLines({ ...variables, ...own }), '. "$CLAUDE_ENV_FILE"', ''];
    writeInto(this.variablesScript, lines.join('\n'));
  }

  /**
   * Gives the path of a script that runs `commands`. What they run from `.claude/` is the base's: the
   * workspace's file serves only while it is the same, since there it finds its neighbours.
   */
  add(commands: string): string {
    const cwd = realLocation(this.cwd);
    const copy = join(realLocation(this.folder), 'base');
    const checks = new Set<string>();
    const fromBase = commands.replace(IN_CLAUDE_FOLDER, (path, name: string) => {
      const file = this.base?.find(path);
      if (!file) return path;
      const part = `.claude/${name}`;
      this.#copied.add(part);
      const both = [copy, cwd].map((top) => shellWord(join(top, part))).join(' ');
      checks.add(`diff -r ${both} > /dev/null 2>&1`);
      if (file.isExecutable) checks.add(`[ -x ${shellWord(join(cwd, path))} ]`);
      // Relative, so that it fits after `$CLAUDE_PROJECT_DIR/` too.
      return join(relative(cwd, copy), path);
    });
    const run = (text: string) => `exec bash -c ${shellWord(text)}`;
    const lines = [
      `. ${shellWord(this.variablesScript)}`,
      ...(checks.size > 0 ? [`${[...checks].join(' && ')} || ${run(fromBase)}`] : []),
      run(commands),
    ];
    return writeInto(join(this.folder, `${++this.#count}.sh`), `${lines.join('\n')}\n`);
  }

  /** Copies the parts of the base that the scripts need. */
  async finish(leaveOut: LeaveOut): Promise<void> {
    const { base } = this;
    if (!base || this.#copied.size === 0) return;
    const copy = join(this.folder, 'base');
    for (const part of this.#copied) await copyFiles(base, part, join(copy, part), leaveOut);
    mkdirSync(copy, { recursive: true });
    symlinkSync(join(this.cwd, 'node_modules'), join(copy, 'node_modules'));
  }
}
