// Loading modules is most of a short command's time. So such commands run from one file: the same
// program, less its servers, with its libraries inside and its bytecode saved.
import { cpSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';
import { quickPlugin } from './plugin.js';

const EVERYDAY =
  /^(accounts|github|history|plans|projects|questions|repos|root|tasks|workspaces)\/|^running\/(up|down|new)\.ts$/;
const SERVERS = /^(running\/all-in-one\.ts$|@bloom\/)/;

/** What each bundle keeps. Editors and prompts call the first two, which are small and so quickest. */
const BUNDLES = {
  validate: ({ path }) => path === 'plans/validate.ts',
  list: ({ path }) => path === 'tasks/list.ts',
  everyday: ({ path, isCommand }) => (isCommand ? EVERYDAY.test(path) : !SERVERS.test(path)),
};

/** Makes a bundle a function, and saves its bytecode, which Node 20 cannot do for a module. */
function precompile({ path, text }) {
  const body = text.replace(/^#!.*/, '').replaceAll(/\bimport\((?=\s*")/g, '$load(');
  const source = `(async ($meta, $load) => {'use strict';${body}\n})`;
  setFlagsFromString('--no-lazy');
  // Stack traces take the name that is saved with the bytecode.
  const script = new Script(source, { filename: basename(path) });
  setFlagsFromString('--lazy');
  writeFileSync(path, source);
  writeFileSync(`${path}.cache`, script.createCachedData());
}

/**
 * Writes the bundles, and `bloom.js`, which chooses one. `options` are those of the main build.
 * Gives esbuild's record of each.
 */
export async function addQuickCommands(options) {
  const { absWorkingDir: root, outdir } = options;
  const metafiles = await Promise.all(
    Object.entries(BUNDLES).map(async ([name, keeps]) => {
      const { outputFiles, metafile } = await build({
        ...options,
        entryPoints: { [`quick-${name}`]: options.entryPoints.main },
        splitting: false,
        minifyWhitespace: true,
        // Node prints the line on which a program crashed.
        lineLimit: 200,
        plugins: [quickPlugin(root, keeps)],
        define: { ...options.define, 'import.meta': '$meta' },
        banner: { js: '/*! Licences: see licences.txt */' },
        write: false,
      });
      precompile(outputFiles[0]);
      return metafile;
    }),
  );
  cpSync(join(import.meta.dirname, 'launcher.js'), join(outdir, 'bloom.js'));
  return metafiles;
}
