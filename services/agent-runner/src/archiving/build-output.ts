import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';

// Which ignored files a build or a test run makes again. Whatever is not known here is kept.

const anyOf = (words: string) => words.trim().split(/\s+/).join('|');

const FOLDERS = anyOf(`
  _?build dist out target bin obj gen _?generated coverage htmlcov logs? te?mp cache vendor deps
  venv site-packages Pods DerivedData CMakeFiles cmake-build-[^/]+ dist-newstyle zig-out
  test-results playwright-report storybook-static _site [^/]+\\.egg-info \\.husky/_
  \\.(build|bundle|dart_tool|eggs|hypothesis|next|nox|nuxt|nx|nyc_output|output|stack-work)
  \\.(angular|astro|docusaurus|expo|svelte-kit|te?mp|turbo|vite|vitest|wrangler|yarn|[^/]*cache)
`);
const ENDINGS = anyOf(`
  o a d so dylib dll exe pdb class jar war pyc pyo beam hi rlib wasm map d\\.[cm]?ts tsbuildinfo
  log pid tmp out test prof profraw gcda gcno lcov cache min\\.(js|css)
`);
const NAMES = anyOf(`
  \\.coverage(\\..+)? (coverage|junit|test-results)[^/]*\\.(xml|json|info|txt|html) lcov\\.info
  \\.[^/]*cache core(\\.\\d+)? \\.rspec_status [^/]*test[^/]*\\.(db|sqlite3?)(-\\w+)?
  package-lock\\.json [^/]+[.-]lock(\\.yaml)?
`);
const OUTPUT = new RegExp(`(^|/)(${FOLDERS})/|\\.(${ENDINGS})$|(^|/)(${NAMES})$`);

/** How ELF and Mach-O files start. A compiled program often has no ending. */
const PROGRAM_MARKS = ['7f454c46', 'cffaedfe', 'cafebabe'];

/** `path` is a regular file's. */
async function isProgram(path: string): Promise<boolean> {
  const file = await open(path).catch(() => null);
  if (!file) return false;
  try {
    const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 0);
    return PROGRAM_MARKS.includes(buffer.toString('hex'));
  } finally {
    await file.close();
  }
}

export const looksBuilt = (path: string) => OUTPUT.test(path);

export const isBuildOutput = async (workspace: string, path: string, isFile: boolean) =>
  looksBuilt(path) || (isFile && (await isProgram(join(workspace, path))));

/** JavaScript that has a source map, or the TypeScript that it came from, as `lib/a.js` has `src/a.ts`. */
export function isCompiled(workspace: string, path: string): boolean {
  const [, stem] = /^(.+)\.[cm]?js$/.exec(path) ?? [];
  if (stem === undefined) return false;
  const stems = [stem, stem.replace(/(^|\/)(lib|es|esm|cjs)\//, '$1src/')];
  const origins = stems.flatMap((each) => [`${each}.ts`, `${each}.tsx`]);
  return [`${path}.map`, ...origins].some((origin) => existsSync(join(workspace, origin)));
}
