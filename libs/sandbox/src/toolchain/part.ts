import { join, relative } from 'node:path';
import { ownersPath, type Variables } from '../environment.ts';
import { pathsIn } from '../files.ts';
import type { HomeFiles } from '../home-files.ts';
import type { Host } from '../host.ts';
import { isWithin, upwardsFrom } from '../view/paths.ts';
import type { Checkout } from './checkout.ts';

/** Where a program is about to run, and for whom. */
export interface Site {
  host: Host;
  checkout: Checkout;
  cwd: string;
  home: string;
  cache: string;
  /** The repo is the operator's. Another account's gets the machine's programs, and nothing private. */
  isOperators: boolean;
  isSetup: boolean;
  /** Its connections go through Bloom, so it gets no proxy of the owner's. */
  isGated?: boolean;
  /** The paths granted to the program. */
  granted: string[];
  /** Is told of a file of the owner's that cannot be used. */
  warn(message: string): void;
}

/** What one tool needs, to work in a workspace as it does in the owner's shell. */
export interface Part {
  variables?: Variables;
  /** Folders that come before the machine's on PATH. */
  searchPath?: string[];
  /** Paths of the machine to show. */
  read?: string[];
  hidden?: string[];
  home?: HomeFiles;
  cache?: HomeFiles;
  /** Shell scripts by name, which come before the machine's programs on PATH. */
  wrappers?: Record<string, string>;
}

/** See `ownersPath`. */
export const owners = ({ shell, ownerHome }: Host, path: string) =>
  ownersPath(shell, ownerHome, path);

/** The checkout and the folders around it, where a version manager looks for its file. The nearest is first. */
export function foldersAround({ checkout, host, isOperators }: Site): string[] {
  const around = checkout.path && isOperators ? upwardsFrom(checkout.path) : [];
  return [...around.filter((folder) => !isWithin(host.ownerHome, folder)), host.ownerHome];
}

/**
 * Links in `into` for what lies two levels down in one of the owner's folders, as `pnpm/9.1.0` does.
 * A program can add its own beside them.
 */
export function linksBelow(folder: string, into: string, shape = /^[^.]/): HomeFiles {
  const links = pathsIn(folder, /^[^.]/).flatMap((inner) => pathsIn(inner, shape));
  return Object.fromEntries(links.map((link) => [join(into, relative(folder, link)), { link }]));
}

export const shellWord = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
