import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type HomeFiles, placeFiles } from '../home-files.ts';
import { isWithin, isWithinAny } from '../view/paths.ts';
import type { Site } from './part.ts';

/** The programs that run now. Several may share a HOME, as an agent and a terminal do. */
const running = new Set<Site>();

/**
 * Puts a program's files in its HOME, and takes nothing from another that runs there. Call what it
 * returns when the program has ended: after `setup`, that puts the files back as `withoutTokens` has them.
 */
export function furnishHome(
  site: Site,
  files: HomeFiles,
  withoutTokens: () => HomeFiles,
): () => void {
  const {
    home,
    host: { ownerHome },
    isSetup,
  } = site;
  const others = () => [...running].filter((other) => other !== site && other.home === home);
  function place(all: HomeFiles, overwrite: boolean): void {
    // A granted path is linked into the HOME as it stands, and Bloom's version of it gives way.
    const linked = [site, ...others()]
      .flatMap(({ granted }) => granted)
      .filter((path) => path !== ownerHome && isWithin(path, ownerHome) && existsSync(path));
    const kept = Object.entries(all).filter(
      ([name]) => !isWithinAny(join(ownerHome, name), linked),
    );
    placeFiles(home, Object.fromEntries(kept), { overwrite, ownerHome });
  }

  if (isSetup || !others().some((other) => other.isSetup)) place(files, isSetup);
  running.add(site);
  return () => {
    running.delete(site);
    try {
      if (isSetup) place(withoutTokens(), false);
    } catch (error) {
      // The next program does the same before it starts, and does not start if that fails.
      site.warn(`The registries' tokens are still in ${home}: ${String(error)}`);
    }
  };
}
