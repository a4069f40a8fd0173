// Gives the commands that editors and prompts run most a bundle each. It is the same program, less
// every other command and with its libraries inside, since loading modules is most of their time.
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';

/** The module that each bundle keeps, and the commands that run from it. */
const BUNDLES = {
  validate: { keeps: 'services/cli/src/plans/validate.ts', commands: ['validate'] },
  list: { keeps: 'services/cli/src/tasks/list.ts', commands: ['list', 'next'] },
};
/** Rarely needed, and its imports would otherwise load with every command. */
const STARTER = 'services/cli/src/running/background.ts';
const INSIDE = ['commander', 'fastest-levenshtein', 'js-yaml', 'yaml', 'zod'];

/** Imports each name from the file that defines it, as an index would load its whole library. */
function pastIndexes(root, source) {
  const statement = /^(import|export) \{([^}]*)\} from '@bloom\/(contracts|settings|plan-file)';/gm;
  return source.replace(statement, (_, verb, names, library) => {
    const index = join(root, 'libs', library, 'src/index.ts');
    const files = [...textOf(index).matchAll(/from '(.+)'/g)].map(([, path]) =>
      join(index, '..', path),
    );
    const direct = (name) => {
      const definition = new RegExp(`^export (const|class|(async )?function) ${name}\\b`, 'm');
      const file = files.find((path) => definition.test(textOf(path))) ?? index;
      return `${verb} { ${name} } from ${JSON.stringify(file)};`;
    };
    const values = names.split(',').map((name) => name.trim());
    return values
      .filter((name) => name && !name.startsWith('type '))
      .map(direct)
      .join('');
  });
}

const texts = new Map();
const textOf = (path) => texts.get(path) ?? texts.set(path, readFileSync(path, 'utf8')).get(path);

const only = (root, kept) => ({
  name: 'one command',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, importer, resolveDir, path }) => {
      if (resolve(resolveDir, path) === join(root, STARTER))
        return { path: './quick-start.js', external: true };
      const isCommand = kind === 'dynamic-import' && importer.endsWith('commands.ts');
      return isCommand && resolve(resolveDir, path) !== kept ? { path, external: true } : null;
    });
    // Importing one of Node's modules loads all that it otherwise loads on demand.
    bundler.onResolve({ filter: /^[\w:/]+$/ }, ({ path }) =>
      isBuiltin(path) ? { path, namespace: 'builtin' } : null,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
    // esbuild can drop the unused parts of Zod only from a namespace import.
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: pastIndexes(root, readFileSync(path, 'utf8')).replace(
        'import { z } from',
        'import * as z from',
      ),
      loader: 'ts',
    }));
  },
});

/** Makes a bundle a function, and saves its bytecode, which Node 20 cannot do for a module. */
function precompile(file) {
  const body = readFileSync(file, 'utf8')
    .replace(/^#!.*/, '')
    .replaceAll(/\bimport\("/g, 'load("');
  const source = `(async (meta, load) => {'use strict';${body}\n})`;
  writeFileSync(file, source);
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  setFlagsFromString('--lazy');
  writeFileSync(`${file}.cache`, script.createCachedData());
}

/** `options` are those that built `bloom.js`, which becomes `main.js`, behind a launcher. */
export async function addQuickCommands(options) {
  const { absWorkingDir: root, outdir } = options;
  const read = (path) => readFileSync(join(root, path), 'utf8');
  const { dependencies } = JSON.parse(read('package.json'));
  const files = {};
  for (const [name, { keeps, commands }] of Object.entries(BUNDLES)) {
    await build({
      ...options,
      entryPoints: { [`quick-${name}`]: options.entryPoints.bloom },
      splitting: false,
      packages: 'bundle',
      external: Object.keys(dependencies).filter((dependency) => !INSIDE.includes(dependency)),
      minifyWhitespace: true,
      plugins: [only(root, join(root, keeps))],
      define: { ...options.define, 'import.meta': 'meta' },
      banner: { js: '/*! Licences: see quick-licences.txt */' },
    });
    precompile(join(outdir, `quick-${name}.js`));
    for (const command of commands) files[command] = `./quick-${name}.js`;
  }

  await build({ ...options, entryPoints: { 'quick-start': STARTER }, splitting: false });

  const licence = (name) => {
    const folder = join('node_modules', name);
    const file = readdirSync(join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name}\n\n${read(join(folder, file))}`;
  };
  writeFileSync(join(outdir, 'quick-licences.txt'), INSIDE.map(licence).join('\n\n'));

  renameSync(join(outdir, 'bloom.js'), join(outdir, 'main.js'));
  const launcher = `#!/usr/bin/env node
const quick = new Map(${JSON.stringify(Object.entries(files))}).get(process.argv[2]);
if (quick) {
  const { readFileSync } = process.getBuiltinModule('fs');
  const { Script } = process.getBuiltinModule('vm');
  const filename = import.meta.dirname + quick.slice(1);
  // Another version of Node ignores the bytecode, and compiles the source.
  const cachedData = readFileSync(filename + '.cache');
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  await script.runInThisContext()(import.meta, (path) => import(path));
} else await import('./main.js');
`;
  writeFileSync(join(outdir, 'bloom.js'), launcher, { mode: 0o755 });
}
