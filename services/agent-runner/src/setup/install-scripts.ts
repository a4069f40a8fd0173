// A dependency's install script can list a folder of the repo, or look for a file that is not there
// yet. Neither leaves a trace, so Bloom cannot tell which later changes would alter its result.
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readText } from '@bloom/sandbox';
import { z } from 'zod';
import { NotKeepable } from './files.ts';

/** These only compile or fetch their own package's program. */
const BUILDS_ITSELF =
  /^(node-gyp(-build(-optional-packages)?)?|prebuild-install|node-pre-gyp|napi-postinstall)( [\w .=@/-]*)?$/;
/** Their scripts do the same, or print a notice. */
const SELF_CONTAINED = new Set([
  ...['esbuild', '@swc/core', '@parcel/watcher', '@tailwindcss/oxide', 'sharp', 'workerd'],
  ...['unrs-resolver', 'core-js', 'core-js-pure', 'es5-ext', 'protobufjs', 'ssh2', 'cpu-features'],
]);

const Manifest = z.object({ name: z.string(), scripts: z.record(z.string(), z.unknown()) });

function mayReadRepo(folder: string): string | undefined {
  const text = readText(join(folder, 'package.json'), { follow: false }) ?? '';
  if (!/"(pre|post)?install"/.test(text)) return;
  const manifest = Manifest.safeParse(JSON.parse(text.replace(/^\uFEFF/, ''))).data;
  if (!manifest || SELF_CONTAINED.has(manifest.name)) return;
  const commands = ['preinstall', 'install', 'postinstall'].flatMap((name) => {
    const script = manifest.scripts[name];
    return typeof script === 'string' ? script.split(/&&|\|\|/) : [];
  });
  return commands.every((command) => BUILDS_ITSELF.test(command.trim()))
    ? undefined
    : manifest.name;
}

/** Links are passed over: they lead to the repo's own packages, or to a store that is searched anyway. */
async function foldersIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
}

/** Throws if a package at any depth of a `node_modules` folder has such a script. */
export async function refuseUnknownScripts(modules: string): Promise<void> {
  for (const folder of await foldersIn(modules)) {
    // A scope, or pnpm's or Bun's store.
    if (/^(@|\.(pnpm|bun|store)$)/.test(basename(folder)) && basename(modules) === 'node_modules') {
      await refuseUnknownScripts(folder);
      continue;
    }
    const name = mayReadRepo(folder);
    if (name)
      throw new NotKeepable(
        `the install script of ${name} may depend on any file of the repo. To have it kept, list those files in setup_inputs, or only package.json if there are none`,
      );
    const isNested = basename(folder) === 'node_modules';
    await refuseUnknownScripts(isNested ? folder : join(folder, 'node_modules'));
  }
}
