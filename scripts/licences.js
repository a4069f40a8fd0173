// The licences of the packages whose code is inside the bundle.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

function licenceIn(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  const { name, license } = JSON.parse(read('package.json'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name}\n\n${file ? read(file) : license}`;
}

export function writeLicences(outdir, chunks) {
  const folders = chunks
    .flatMap(({ moduleIds }) => moduleIds)
    .flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []);
  const texts = [...new Set(folders)].sort().map(licenceIn);
  writeFileSync(join(outdir, 'licences.txt'), texts.join('\n\n'));
}
