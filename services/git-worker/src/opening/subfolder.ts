import { posix } from 'node:path';
import { setupFailure } from '../failures.ts';

/** `--path` as git spells it: `./apps/web/` is `apps/web`, and the repo's top is empty. */
export function tidySubfolder(typed = ''): string {
  const path = posix.normalize(typed).replace(/(?<=.)\/$/, '');
  if (posix.isAbsolute(path) || path.split('/').includes('..')) {
    throw setupFailure(`--path ${typed} is not inside the repo. Give it from the repo's top.`);
  }
  return path === '.' ? '' : path;
}
