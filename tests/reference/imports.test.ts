import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, it } from 'vitest';

/** `graph` gives each file's imports. Each circle is a path that ends where it began. */
function circlesIn(graph) {
  const [circles, seen] = [[], new Set()];
  function visit(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file]);
    if (seen.has(file)) return;
    seen.add(file);
    for (const next of graph[file] ?? []) visit(next, [...path, file]);
  }
  for (const file of Object.keys(graph)) visit(file, []);
  return circles;
}

it('tells a circle from two ways to one file', () => {
  expect(circlesIn({ a: ['b', 'c'], b: ['c'], c: [] })).toEqual([]);
  expect(circlesIn({ a: ['b'], b: ['c'], c: ['b'] })).toEqual([['b', 'c', 'b']]);
});

it('has no file that imports itself by way of others, types aside', async () => {
  const { metafile } = await build({
    absWorkingDir: fileURLToPath(new URL('../..', import.meta.url)),
    entryPoints: ['services/cli/src/main.ts'],
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    metafile: true,
    write: false,
  });
  const graph = Object.fromEntries(
    Object.entries(metafile.inputs).map(([file, { imports }]) => [
      file,
      imports.filter(({ kind }) => kind === 'import-statement').map(({ path }) => path),
    ]),
  );
  expect(graph['libs/domain/src/index.ts']).toContain('libs/domain/src/project/decider.ts');
  expect(circlesIn(graph)).toEqual([]);
});
