import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Bloom's checkout. The eval's bundle lies as deep in it as this file does. */
export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const ASSETS = join(ROOT, 'tests/eval/assets');

export const CASE_NAMES = readdirSync(join(ASSETS, 'cases')).sort();

/** A case's name starts with that of its codebase, as in `api-trash`. */
export function readCase(name) {
  const [ideaFile, hiddenFile, referenceFile] = ['idea.md', 'hidden.js', 'reference.patch'].map(
    (file) => join(ASSETS, 'cases', name, file),
  );
  const idea = readFileSync(ideaFile, 'utf8');
  // From the source, so that a test which never gets to run still counts, as a failure.
  const titles = readFileSync(hiddenFile, 'utf8').matchAll(/^test\('((R\d+): [^']+)'/gm);
  return {
    name,
    codebase: join(ASSETS, 'codebases', name.split('-')[0]),
    ideaFile,
    hiddenFile,
    referenceFile,
    idea,
    requirements: [...idea.matchAll(/^- (R\d+): (.+)$/gm)].map(([, label, text]) => ({
      label,
      text,
    })),
    tests: [...titles].map(([, title, label]) => ({ label, title })),
  };
}
