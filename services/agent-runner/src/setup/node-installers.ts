// What npm, pnpm, Yarn and Bun read, and how each runs the repo's own install scripts again.
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { z } from 'zod';
import { filesMatching, inRepo, literally, NotKeepable, readInRepo } from './files.ts';
import type { Call, Installing } from './installer.ts';

const LOCKFILES: Record<string, string[]> = {
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
};

/** Beside any manifest. Prisma's client is generated from its schema as it is installed. */
const SETTINGS = [
  '.npmrc',
  'binding.gyp',
  'schema.prisma',
  'prisma/schema.prisma',
  'prisma/schema',
];
const TOP_SETTINGS = [
  ...Object.values(LOCKFILES).flat(),
  ...['package.json', 'pnpm-workspace.yaml', '.pnpmfile.cjs', '.pnpmfile.mjs', 'patches'],
  ...['.yarnrc', '.yarnrc.yml', '.yarn/releases', '.yarn/plugins', '.yarn/patches', 'bunfig.toml'],
];

/** These install somewhere else, read other files, or go by something other than the lockfile. */
const OTHER_FLAG =
  /^-[gC]$|^--(global|location|prefix|dir|cwd|\w*config|\w+-(dir|folder)|cache|install-links|no-(package-lock|lockfile))(=|$)|^--filter.*\[/;

const SCRIPTS = [
  ...['preinstall', 'install', 'postinstall', 'prepublish'],
  ...['preprepare', 'prepare', 'postprepare', 'dependencies', 'pnpm:devPreinstall'],
];

/** Stands for a script that has been left for later. It must not be found in a result. */
export const HELD_BACK = 'true held-back-by-bloom';

const Patterns = z.array(z.string());
const Manifest = z.looseObject({
  scripts: z.record(z.string(), z.unknown()).optional(),
  workspaces: z
    .union([Patterns, z.object({ packages: Patterns.default([]) }).transform((it) => it.packages)])
    .optional(),
});
const PnpmWorkspace = z.looseObject({ packages: Patterns.optional() }).nullable();

function read<S extends z.ZodType>(top: string, path: string, schema: S): z.output<S> {
  try {
    const text = readInRepo(top, path) ?? '';
    return schema.parse(path.endsWith('.json') ? JSON.parse(text) : parseYaml(text));
  } catch {
    throw new NotKeepable(`Bloom cannot read ${path}`);
  }
}

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn);

/** The packages and patches that a manifest, or pnpm's workspace file, takes from the disk. */
function localPaths(file: string, fields: Record<string, unknown>): string[] {
  const { pnpm, ...others } = fields;
  const named = Object.entries({ ...others, ...(pnpm as object) })
    .filter(([key]) => /^(\w*[dD]ependencies|overrides|resolutions|catalogs?)$/.test(key))
    .flatMap(([key, value]) =>
      stringsIn(value).flatMap((spec) => {
        if (key === 'patchedDependencies') return spec;
        return /^(?:file:|link:|portal:|(?=\.{1,2}\/|~?\/))(.+)/.exec(spec)?.[1] ?? [];
      }),
    );
  return named.map((path) => inRepo(posix.dirname(file), path));
}

export async function nodeInstaller({ words, top, folder }: Call): Promise<Installing | undefined> {
  const [program = '', ...rest] = words;
  const [verb = program === 'yarn' ? 'install' : '', extra] = rest.filter((it) => it[0] !== '-');
  const flags = rest.filter((word) => word[0] === '-');
  const at = (name: string) => posix.join(folder, name);
  const has = (path: string) => existsSync(join(top, path));
  const lockfiles = Object.hasOwn(LOCKFILES, program) ? LOCKFILES[program] : undefined;
  if (!lockfiles || !['ci', 'install', 'i'].includes(verb) || extra) return;
  if (flags.some((flag) => OTHER_FLAG.test(flag)) || !lockfiles.map(at).some(has)) return;

  const pnpmWorkspace = read(top, at('pnpm-workspace.yaml'), PnpmWorkspace);
  const { workspaces = [] } = read(top, at('package.json'), Manifest);
  const members = (program === 'pnpm' ? (pnpmWorkspace?.packages ?? []) : workspaces)
    .filter((pattern) => !pattern.startsWith('!'))
    .map((pattern) => inRepo(literally(folder), `${pattern}/package.json`));
  const files = await filesMatching(top, [literally(at('package.json')), ...members]);
  const manifests = files.map((path) => ({ path, fields: read(top, path, Manifest) }));
  const beside = files.flatMap((path) => SETTINGS.map((it) => posix.join(posix.dirname(path), it)));

  const settings = ['.npmrc', '.yarnrc.yml', 'pnpm-workspace.yaml']
    .map((name) => readInRepo(top, at(name)) ?? '')
    .concat(manifests.map(({ fields }) => JSON.stringify(fields.dependenciesMeta ?? {})))
    .join('\n');
  if (/"injected"|inject-?workspace-?packages|install-links/i.test(settings))
    throw new NotKeepable("it copies the repo's own packages into node_modules");
  if (beside.some((path) => path.endsWith('binding.gyp') && has(path)))
    throw new NotKeepable("it compiles the repo's own code");
  const isBerry = program === 'yarn' && has(at('.yarnrc.yml'));
  if (isBerry && !/^nodeLinker:\s*["']?node-modules/m.test(settings))
    throw new NotKeepable("Yarn's Plug'n'Play files name places outside the checkout");

  // A `preinstall` may prepare what the install needs, so it cannot wait until afterwards.
  const scriptsOf = ({ scripts = {} }: z.output<typeof Manifest>) =>
    SCRIPTS.filter((name) => scripts[name]).map((name) => `${name} ${String(scripts[name])}`);
  const isEarly = (script: string) =>
    /^\S*preinstall (?!npx (-\S+ )*only-allow \w+$)/i.test(script);
  if (manifests.some(({ fields }) => scriptsOf(fields).some(isEarly)))
    throw new NotKeepable('the repo has a preinstall script');
  const scripted = manifests.filter((it) => scriptsOf(it.fields).length > 0).map((it) => it.path);
  const inMembers = scripted.some((path) => path !== at('package.json'));
  if (isBerry ? scripted.length > 0 : inMembers && ['yarn', 'bun'].includes(program))
    throw new NotKeepable(`${program} would not run the repo's own install scripts a second time`);

  const named = [
    ...[...TOP_SETTINGS.map(at), ...beside],
    ...manifests.flatMap(({ path, fields }) => localPaths(path, fields)),
    ...localPaths(at('pnpm-workspace.yaml'), pnpmWorkspace ?? {}),
  ];
  const inputs = [...members, ...named.map(literally)];
  return scripted.length > 0 ? { inputs, scripted, redo: again(words, verb, flags) } : { inputs };
}

/** With every package in place, an install only runs the repo's own scripts, in its usual order. */
function again(words: string[], verb: string, flags: string[]): string[] {
  const [program] = words;
  if (program === 'pnpm') return [...words, '--config.optimistic-repeat-install=false'];
  if (program !== 'npm') return words;
  const quiet = ['--prefer-offline', '--no-audit', '--no-fund'];
  return ['npm', 'install', ...flags, ...(verb === 'ci' ? ['--no-save'] : []), ...quiet];
}

/** Makes a manifest's install scripts do nothing. They stay, since a lockfile notes that it has some. */
export async function holdScriptsBack(file: string): Promise<void> {
  const text = (await readFile(file, 'utf8')).replace(/^\uFEFF/, '');
  const manifest = JSON.parse(text) as { scripts: Record<string, unknown> };
  for (const name of SCRIPTS) if (manifest.scripts[name]) manifest.scripts[name] = HELD_BACK;
  await writeFile(file, `${JSON.stringify(manifest, null, /^[ \t]+/m.exec(text)?.[0])}\n`);
}
