// Divides a `setup` command into the part whose result can be kept, and the part that must run each time.
import { posix } from 'node:path';
import { shellWord } from '@bloom/sandbox';
import { inRepo, literally } from './files.ts';
import type { Call, Installing } from './installer.ts';
import { nodeInstaller } from './node-installers.ts';
import { pipInstaller, uvInstaller, venvMadeBy, type Venvs } from './python-installers.ts';

export interface Recipe extends Required<Omit<Installing, 'redo'>> {
  /** Runs once, on the target. */
  make: string;
  /** Runs on each copy. Empty where there is nothing to do. */
  redo: string;
  /** `make` holds nothing but the usual installers. */
  isKnown: boolean;
}

/** These choose the versions of tools, for any command. */
const VERSION_FILES = [
  ...['.nvmrc', '.node-version', '.python-version', '.ruby-version', '.java-version'],
  ...['.tool-versions', '{.,}mise*.toml', '{.,}mise', '.config/mise{,*.toml}', 'mise.lock'],
  ...['rust-toolchain', 'rust-toolchain.toml'],
];

/** The text between two of `&&`, `;` and a line's end. */
const STEP = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[<>]&|[^'"\\&;\n])+/gs;
const WORD = /(?:'[^']*'|"[^"]*"|\S)+/g;
/** A word that the shell passes on as it stands, less its quotes. */
const PLAIN = /^(?:[\w@%+=:,./[\]-]|'[^']*'|"[^"$`\\]*")+$/;
/** From here on, a step may not be a command of its own, or may not run. */
const COMPOUND =
  /[()`#]|<<|\|\||^(if|for|while|until|case|function|exit|exec|eval|trap|pushd|\{|!)(\s|$)/;
const CHANGES_SHELL = /^(export|set|unset|umask|source|\.|nvm use)(\s|$)|^\w+=\S*$/;
const ASSIGNMENT = /^\w+=/;

/**
 * Undefined where Bloom cannot tell what the result depends on. `given` is the repo's `setup_inputs`.
 * Throws `NotKeepable` where it can tell that no copy would do.
 */
export async function recipeFor(
  command: string,
  top: string,
  given: string[] = [],
): Promise<Recipe | undefined> {
  const isDeclared = given.length > 0;
  const installs: Installing[] = [];
  const venvs: Venvs = { made: [] };
  const steps: { text: string; redo?: string; changesShell?: boolean }[] = [];
  const folders = new Set(['.']);
  let [folder, end, kept, isKnown] = ['.', 0, { steps: 0, end: 0 }, true];

  for (const match of command.matchAll(STEP)) {
    const text = match[0].trim();
    const follows = /^(&&|;|\n)*$/.test(command.slice(end, match.index));
    end = match.index + match[0].length;
    if (!follows || COMPOUND.test(text) || /^&(?!&)/.test(command.slice(end))) break;
    if (!text) continue;
    const written = text.match(WORD) ?? [];
    const variables = written.slice(
      0,
      written.findIndex((word) => !ASSIGNMENT.test(word)),
    );
    const plain = written.every((word) => PLAIN.test(word)) ? written.slice(variables.length) : [];
    const words = plain.map((word) => word.replace(/(['"])(.*?)\1/gs, '$2'));
    const [program, argument = ''] = words;
    const install = await installerOf({ words, top, folder }, venvs);
    const venv = posix.join(folder, argument, '../..');

    if (install) {
      installs.push(install);
      const redo = install.redo && [...variables, ...install.redo.map(quoted)].join(' ');
      kept = { steps: steps.push({ text, redo }), end };
    } else if (/^cd(\s|$)/.test(text)) {
      if (words.length !== 2 || /^[-/]/.test(argument)) break;
      folders.add((folder = inRepo(folder, argument)));
      steps.push({ text, changesShell: true });
    } else if (program === '.' && argument.endsWith('/bin/activate') && venvs.made.includes(venv)) {
      venvs.active = venv;
      steps.push({ text, changesShell: true });
    } else {
      // What follows an installer may need the part of its work that is left for later.
      if (!isDeclared || installs.length > 0) break;
      isKnown = false;
      steps.push({ text, changesShell: CHANGES_SHELL.test(text) });
    }
  }
  if (!isDeclared && installs.length === 0) return;

  const versions = [...folders].flatMap((at) =>
    VERSION_FILES.map((name) => posix.join(literally(at), name)),
  );
  const common = {
    inputs: [...given, ...versions, ...installs.flatMap(({ inputs }) => inputs)],
    scripted: installs.flatMap(({ scripted = [] }) => scripted),
    buildsProject: installs.some(({ buildsProject }) => buildsProject),
  };
  if (installs.length === 0) return { ...common, make: command, redo: '', isKnown: false };

  const made = steps.slice(0, kept.steps);
  // Joined so that a step which fails is never kept, whatever follows it.
  const make = made.map(({ text }) => text).join(' && ');
  const rest = command.slice(kept.end).replace(/^(&&|[;\s])+/, '');
  const hasRedo = made.some(({ redo }) => redo);
  const then = (first: string) =>
    [first, rest].filter(Boolean).join(joint(command.slice(kept.end)));
  if (isDeclared && !hasRedo && rest)
    return { ...common, make: `${make} && {\n${rest}\n}`, redo: '', isKnown: false };
  const again = made.flatMap(({ text, redo, changesShell }) => redo ?? (changesShell ? text : []));
  return { ...common, make, redo: hasRedo || rest ? then(again.join(' && ')) : '', isKnown };
}

const joint = (after: string) => (after.startsWith('&&') ? ' && ' : '; ');

const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : shellWord(word));

async function installerOf(call: Call, venvs: Venvs): Promise<Installing | undefined> {
  const venv = venvMadeBy(call);
  if (!venv) return pipInstaller(call, venvs) ?? uvInstaller(call) ?? (await nodeInstaller(call));
  venvs.made.push(venv);
  return { inputs: [] };
}
