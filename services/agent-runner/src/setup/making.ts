// Runs `setup` in a checkout of the target that no agent has been in, and keeps what it made.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type CommandOptions, type CommandResult, execute, runCommand } from '../checks/command.ts';
import { type Changes, watch, watchGitConfig } from './changes.ts';
import { NotKeepable } from './files.ts';
import { refuseUnknownScripts } from './install-scripts.ts';
import { holdScriptsBack } from './node-installers.ts';
import type { Recipe } from './recipe.ts';
import { filesWith, namesOf } from './relocation.ts';
import { keep, type Made, scratchFor, takePart } from './results.ts';

/** A `setup` that reads more than this depends on the source, and a copy would seldom fit. */
const MOST_FILES_READ = 2000;
const DEPENDENCY_FOLDERS = ['node_modules', 'site-packages', 'dist-packages', 'vendor'];

interface Order {
  recipe: Recipe;
  /** Where the result goes. */
  folder: string;
  commit: string;
  firstPort: number;
}

/** `options` are those of the target's checkout. Gives the command's own result. */
export async function make(order: Order, options: CommandOptions): Promise<CommandResult> {
  const { recipe, folder, commit } = order;
  const { runner, cwd, home, sandbox, transcript, signal } = options;
  for (const manifest of recipe.scripted) await holdScriptsBack(join(cwd, manifest));
  // The first program furnishes HOME, which is none of `setup`'s doing.
  await execute('true', { ...options, keep: 0 });
  const [inTop, inHome, inConfig] = await Promise.all([
    watch(cwd),
    watch(home),
    watchGitConfig(cwd),
  ]);
  const result = await runCommand(recipe.make, options);
  if (!result.passed) return result;

  async function gather(draft: string): Promise<Made> {
    const { written, found } = withoutOwnCode(await inTop(), recipe, cwd);
    // With `setup_inputs`, the owner has said what such scripts depend on.
    if (!options.repo.setupInputs?.length && !/ --ignore-scripts( |$)/.test(recipe.make)) {
      for (const path of written.filter((each) => basename(each) === 'node_modules'))
        await refuseUnknownScripts(join(cwd, path));
    }
    const [names, scratch] = [namesOf(options), scratchFor(options)];
    const take = (part: 'top' | 'home', root: string, paths: string[]) =>
      takePart(
        { root, written: paths, names },
        { gathered: scratch[part], to: join(draft, part) },
        signal,
      );
    const made = {
      ...{ commit, names, found, output: result.output },
      ...{ gitConfig: await inConfig(), cached: cachedFolders(sandbox.cache) },
      home: await take('home', home, (await inHome()).written),
      top: await take('top', cwd, written),
    };
    if (made.top.bytes + made.home.bytes > (runner.env.BLOOM_SETUP_CACHE_MB * 2 ** 20) / 2)
      throw new NotKeepable('it would fill more than half of BLOOM_SETUP_CACHE_MB');
    if (!recipe.isKnown) await refusePorts(join(draft, 'top'), order.firstPort);
    return made;
  }

  await keep(folder, options, gather).catch(async (error: unknown) => {
    if (!(error instanceof NotKeepable)) throw error;
    transcript.notice(`Its result is not kept: ${options.redact(error.message)}.`);
    await keep(folder, options, () => Promise.resolve(undefined));
  });
  return result;
}

/** Leaves out what each copy makes again from its own source. */
function withoutOwnCode({ written, found }: Changes, recipe: Recipe, cwd: string): Changes {
  const edited = recipe.scripted.find((manifest) => written.includes(manifest));
  if (edited) throw new NotKeepable(`it edits ${edited}`);
  const isInstalled = (path: string) =>
    basename(path) === 'node_modules' || existsSync(join(cwd, path, 'pyvenv.cfg'));
  const isBuilt = (path: string) =>
    recipe.buildsProject &&
    !isInstalled(path) &&
    (recipe.isKnown || /(^|\/)(build|__pycache__)$|\.(egg-info|so)$/.test(path));
  const kept = written.filter((path) => !isBuilt(path));
  const conditions = Object.entries(found).filter(([path]) =>
    recipe.buildsProject ? kept.includes(path) : !recipe.scripted.includes(path),
  );
  if (conditions.length > MOST_FILES_READ)
    throw new NotKeepable(`it reads or writes more than ${MOST_FILES_READ} of the repo's files`);
  return { written: kept, found: Object.fromEntries(conditions) };
}

/** Each workspace has ports of its own, which a `setup` may write into a file of settings. */
async function refusePorts(folder: string, port: number): Promise<void> {
  const flags = ['-wI', ...DEPENDENCY_FOLDERS.map((name) => `--exclude-dir=${name}`)];
  const [file] = await filesWith([port, port + 1, port + 2].map(String), folder, flags);
  if (file) throw new NotKeepable(`${file} holds one of the checkout's ports`);
}

/** The first levels of the package caches. npm's holds only downloads, which a result does not need. */
function cachedFolders(cache: string): string[] {
  const below = (folder: string, depth: number): string[] =>
    readdirSync(join(cache, folder), { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !/^(\.|npm$)|te?mp|lock/i.test(entry.name))
      .map(({ name }) => join(folder, name))
      .flatMap((path) => [path, ...(depth > 1 ? below(path, depth - 1) : [])]);
  const folders = below('.', 3);
  // Poetry finds it by a hash of the checkout's path.
  if (
    folders.some(
      (path) => basename(path) === 'virtualenvs' && basename(dirname(path)) === 'pypoetry',
    )
  )
    throw new NotKeepable('Poetry keeps its venv outside the checkout');
  return folders;
}
