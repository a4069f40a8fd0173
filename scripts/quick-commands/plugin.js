// What a quick bundle does differently from the main one.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, join, relative, resolve } from 'node:path';

const LIBRARY_IMPORT =
  /^(import|export) \{([^}]*)\} from '@bloom\/(contracts|settings|plan-file|sandbox)';/gm;

const texts = new Map();
const textOf = (path) => texts.get(path) ?? texts.set(path, readFileSync(path, 'utf8')).get(path);

/** The file behind a library's index that defines `name`. */
function definerOf(index, name) {
  const definition = new RegExp(`^export (const|class|(async )?function) ${name}\\b`, 'm');
  const files = [...textOf(index).matchAll(/from '(.+)'/g)].map(([, to]) => join(index, '..', to));
  return files.find((path) => definition.test(textOf(path))) ?? index;
}

/** Imports each name from the file that defines it, as an index would run its whole library. */
const pastIndexes = (root, source) =>
  source.replace(LIBRARY_IMPORT, (_, verb, names, library) => {
    const index = join(root, 'libs', library, 'src/index.ts');
    return names
      .split(',')
      .map((name) => name.trim())
      .filter((name) => name && !name.startsWith('type '))
      .map((name) => `${verb} { ${name} } from ${JSON.stringify(definerOf(index, name))};`)
      .join('');
  });

/** A module that is loaded on demand is in the bundle only if `keeps` says so of its path. */
export const quickPlugin = (root, keeps) => ({
  name: 'quick commands',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, importer, resolveDir, path }) => {
      if (kind !== 'dynamic-import' || isBuiltin(path)) return null;
      // `down` asks for it only after a crash, and cannot start over by then.
      if (path === '@bloom/agent-runner') return { path: './agent-runner.js', external: true };
      const inCli =
        path.startsWith('.') && relative(join(root, 'services/cli/src'), resolve(resolveDir, path));
      const module = { path: inCli || path, isCommand: basename(importer) === 'commands.ts' };
      return keeps(module) ? null : { path: 'left-out', external: true };
    });

    // A script cannot import, and an import of one of Node's modules would load all its lazy parts.
    bundler.onResolve({ filter: /^[\w:/]+$/ }, ({ path }) =>
      isBuiltin(path) ? { path, namespace: 'builtin' } : null,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));

    // The settings library requires it from outside, and one copy cannot print another's nodes.
    bundler.onResolve({ filter: /^yaml$/ }, ({ path }) => ({ path, namespace: 'outside' }));
    bundler.onLoad({ filter: /./, namespace: 'outside' }, ({ path }) => ({
      contents: `module.exports = require('node:module').createRequire($meta.url)(${JSON.stringify(path)});`,
    }));

    // esbuild can drop the unused parts of Zod only from a namespace import.
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: pastIndexes(root, textOf(path)).replace('import { z } from', 'import * as z from'),
      loader: 'ts',
    }));
  },
});
