// The licences of the packages whose code is inside the bundles.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

function licenceIn(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  const { name, license } = JSON.parse(read('package.json'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name}\n\n${file ? read(file) : license}`;
}

/** `metafiles` are esbuild's records of the builds. */
export function writeLicences(root, outdir, metafiles) {
  const folders = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []);
  const texts = [...new Set(folders)].sort().map((folder) => licenceIn(join(root, folder)));
  writeFileSync(join(outdir, 'licences.txt'), texts.join('\n\n'));
}
