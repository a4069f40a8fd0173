import { basename, relative } from 'node:path';

/** How to run this CLI again. After `npm start` in a clone, there is no `bloom` on the PATH. */
export function ownCommand(): string {
  const program = process.argv[1] ?? 'bloom';
  if (basename(program) === 'bloom') return 'bloom';
  const near = relative(process.cwd(), program);
  const path = near.startsWith('..') ? program : near;
  return `node ${/^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`}`;
}
