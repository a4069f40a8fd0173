import { existsSync, lstatSync, mkdirSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isWithin } from './view/paths.ts';

/**
 * Programs look for `~/.npmrc` in their own HOME, so a granted path of the owner's home is linked
 * there. That folder is the agent's: whatever stands in the way is left alone, never followed.
 */
export function linkIntoHome(granted: string, ownerHome: string, home: string): void {
  if (granted === ownerHome || !isWithin(granted, ownerHome) || !existsSync(granted)) return;
  const folders = relative(ownerHome, granted).split('/');
  const name = folders.pop() ?? '';
  let parent = home;
  for (const folder of folders) {
    parent = join(parent, folder);
    const found = lstatSync(parent, { throwIfNoEntry: false });
    if (!found) mkdirSync(parent);
    else if (!found.isDirectory()) return;
  }
  const link = join(parent, name);
  if (!lstatSync(link, { throwIfNoEntry: false })) symlinkSync(granted, link);
}
