import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readText } from '../files.ts';
import { isWithin, isWithinAny, realPath } from './paths.ts';
import { SYSTEM_FOLDERS } from './system.ts';

/** What lies beside a `bin` folder and is needed to run it. The rest may be anything: a token. */
const INSTALLED_PARTS = ['lib', 'lib64', 'libexec', 'include', 'share', 'conf', 'pyvenv.cfg'];

/** Each marks a folder that is one installation from top to bottom: Go, Homebrew, conda. */
const WHOLE_INSTALLATION = ['pkg/tool', 'Cellar', 'conda-meta'];

/** What must be readable for the programs in `folder` to run. */
function installationOf(folder: string, ownerHome: string): string[] {
  const packages = /^.*?\/node_modules(?=\/|$)/.exec(folder);
  if (packages) return [packages[0]];
  const prefix = dirname(folder);
  if (!/^s?bin$/.test(basename(folder)) || isWithin(ownerHome, prefix)) return [folder];
  // Its `share` holds keyrings and the data of every application.
  if (prefix === join(ownerHome, '.local')) return [folder, join(prefix, 'lib')];
  if (WHOLE_INSTALLATION.some((mark) => existsSync(join(prefix, mark)))) return [prefix];
  const own = [folder, ...INSTALLED_PARTS.map((part) => join(prefix, part))];
  // A venv, such as one that pipx or uv made for a tool, runs on a Python that is kept elsewhere.
  const base = basePythonOf(prefix);
  const isApart =
    base && !isWithinAny(base, SYSTEM_FOLDERS) && !basePythonOf(dirname(dirname(base)));
  return isApart
    ? [...own, ...installationOf(dirname(base), ownerHome), ...programPaths(base, ownerHome)]
    : own;
}

/** The Python that a venv was made from, or null if the folder is no venv. */
export function basePythonOf(venv: string): string | null {
  const home = /^home *= *(\/.*?) *$/m.exec(readText(join(venv, 'pyvenv.cfg')) ?? '')?.[1];
  if (!home) return null;
  // Its folder may hold several versions, and the venv's link tells which.
  const linked = realPath(join(venv, 'bin/python'));
  const inHome = [...(linked ? [basename(linked)] : []), 'python3', 'python'].map((name) =>
    join(home, name),
  );
  return inHome.find(existsSync) ?? null;
}

/** A program's file, with the installation that it is part of, if it is part of one. */
export function programPaths(file: string, ownerHome: string): string[] {
  const real = realPath(file);
  if (!real) return [];
  if (isWithinAny(real, SYSTEM_FOLDERS)) return [file];
  const installed = /\/node_modules\/|\/s?bin\/[^/]+$/.test(real);
  return [file, ...(installed ? installationOf(dirname(real), ownerHome) : [])];
}

/** What must be readable for the programs on a PATH to run, links to other places included. */
export function toolchainPaths(searchPath: readonly string[], ownerHome: string): string[] {
  const paths = searchPath.flatMap((folder) => {
    const own = isWithinAny(folder, SYSTEM_FOLDERS) ? [] : installationOf(folder, ownerHome);
    const targets = linksIn(folder).flatMap((link) => realPath(link) ?? []);
    const elsewhere = targets.filter((target) => !isWithinAny(target, SYSTEM_FOLDERS));
    return [...own, ...elsewhere.flatMap((target) => programPaths(target, ownerHome))];
  });
  return [...new Set(paths)];
}

function linksIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => join(folder, name));
  } catch {
    // A PATH commonly names folders that are not there.
    return [];
  }
}
