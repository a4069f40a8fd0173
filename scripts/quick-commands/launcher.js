#!/usr/bin/env node
// Becomes `bloom.js`. It runs a command from the smallest bundle that may hold it. A bundle that
// turns out to lack a module has changed nothing yet, and the command starts over in the next.
const { readFileSync } = process.getBuiltinModule('fs');
const { Script } = process.getBuiltinModule('vm');

/** Resolves with whether the bundle saw the command through. */
function runFrom(bundle) {
  const filename = `${import.meta.dirname}/quick-${bundle}.js`;
  // Another version of Node ignores the bytecode, and compiles the source.
  const cachedData = readFileSync(`${filename}.cache`);
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  return new Promise((resolve, reject) => {
    const load = (path) => (path === 'left-out' ? new Promise(() => resolve(false)) : import(path));
    script
      .runInThisContext()(import.meta, load)
      .then(() => resolve(true), reject);
  });
}

const words = process.argv.slice(2);
const has = (...some) => some.some((word) => words.includes(word));
const own = new Map(Object.entries({ validate: 'validate', list: 'list', next: 'list' })).get(
  words[0],
);
const mayServe = has('serve') || (has('up') && !has('-d', '--detach'));

if (own && (await runFrom(own))) {
  // It has left nothing running, and Node would tidy its heap before it ended. The wait for the
  // next turn lets it report a write that failed.
  process.stdout.write('', () => process.stderr.write('', () => setImmediate(process.exit)));
} else if (mayServe || !(await runFrom('everyday'))) await import('./main.js');
