import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, resolve } from 'node:path';
import { inheritedFrom } from './environment.ts';
import { isOneRepos } from './toolchain/checkout.ts';
import { isWithin, realPath } from './view/paths.ts';
import { toolchainPaths } from './view/toolchains.ts';

/** What every sandbox takes from the machine. It is costly to find, so find it once. */
export interface Host {
  env: NodeJS.ProcessEnv;
  /** The environment that Bloom was started in. Unlike `env`, it never holds an account's variables. */
  shell: NodeJS.ProcessEnv;
  ownerHome: string;
  searchPath: string[];
  /** The folders of `searchPath` that are one repo's own, such as its venv's. No other repo gets them. */
  ofOneRepo: string[];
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
  const ofOneRepo = searchPath.filter((folder) => isOneRepos(folder, { ownerHome, variables }));
  const shared = searchPath.filter((folder) => !ofOneRepo.includes(folder));
  const tools = [...toolchainPaths(shared, ownerHome), ...paths].filter((path) => {
    const real = realPath(path);
    return real && !isWithin(realPath(ownerHome) ?? ownerHome, real);
  });
  return { env, shell: env, ownerHome, searchPath, ofOneRepo, variables, tools };
}
