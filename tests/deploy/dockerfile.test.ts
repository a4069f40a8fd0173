import { existsSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';

const at = (path) => new URL(`../../${path}`, import.meta.url);
const read = (path) => readFileSync(at(path), 'utf8');

it('lets into the build just what the Dockerfile copies, all of which exists', () => {
  const copies = read('deploy/Dockerfile').match(/^COPY (?!--from).*/gm);
  const copied = new Set(copies.flatMap((line) => line.split(' ').slice(1, -1)));
  expect([...copied].filter((path) => !existsSync(at(path)))).toEqual([]);
  expect(new Set(read('.dockerignore').match(/(?<=^!).+/gm))).toEqual(copied);
});
