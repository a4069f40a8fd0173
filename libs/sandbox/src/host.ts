import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, resolve } from 'node:path';
import { inheritedFrom } from './environment.ts';
import { isWithin, realPath } from './view/paths.ts';
import { toolchainPaths } from './view/toolchains.ts';

/** What every sandbox takes from the machine. It is costly to find, so find it once. */
export interface Host {
  env: NodeJS.ProcessEnv;
  ownerHome: string;
  searchPath: string[];
  /** The allow-listed part of `env`. */
  variables: Record<string, string>;
  /** Toolchains and certificates. */
  tools: string[];
}

export function surveyHost(env: NodeJS.ProcessEnv = process.env): Host {
  const ownerHome = resolve(env.HOME || homedir());
  const folders = [
    ...(env.PATH ?? '').split(delimiter),
    dirname(process.execPath),
    '/usr/bin',
    '/bin',
  ];
  // A relative entry would let a workspace supply its own `git`.
  const searchPath = [...new Set(folders.filter(isAbsolute).map((folder) => resolve(folder)))];
  const { variables, paths } = inheritedFrom(env, ownerHome);
  const tools = [...toolchainPaths(searchPath, ownerHome), ...paths].filter((path) => {
    const real = realPath(path);
    return real && !isWithin(realPath(ownerHome) ?? ownerHome, real);
  });
  return { env, ownerHome, searchPath, variables, tools };
}
