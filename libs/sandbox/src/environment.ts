import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';

/** Each names a file or folder of certificates, which the sandbox must show as well. */
const CERTIFICATES = [
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'NODE_EXTRA_CA_CERTS',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
  'PIP_CERT',
  'CARGO_HTTP_CAINFO',
  'NIX_SSL_CERT_FILE',
  'npm_config_cafile',
  'NPM_CONFIG_CAFILE',
];

/** Where toolchains look for themselves, and where in the owner's home they do so by default. */
export const TOOLCHAIN_HOMES: Record<string, string | null> = {
  RUSTUP_HOME: '.rustup',
  PYENV_ROOT: '.pyenv',
  RBENV_ROOT: '.rbenv',
  NVM_DIR: '.nvm',
  ASDF_DIR: null,
  ASDF_DATA_DIR: '.asdf',
  MISE_DATA_DIR: '$XDG_DATA_HOME/mise',
  VOLTA_HOME: '.volta',
  JAVA_HOME: null,
  GOROOT: null,
  DOTNET_ROOT: null,
};

const PROXY_VARIABLE = /^((HTTPS?|ALL|NO)_PROXY|NODE_USE_ENV_PROXY)$/i;

const PASSED = [
  /^(LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|USER|LOGNAME|SHELL|TMPDIR|DEVELOPER_DIR|SDKROOT)$/,
  PROXY_VARIABLE,
];

/** Package managers that do not follow `XDG_CACHE_HOME` need telling. */
const CACHES = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  YARN_CACHE_FOLDER: 'yarn',
  PNPM_HOME: 'pnpm',
  CARGO_HOME: 'cargo',
  GOMODCACHE: 'go-modules',
  GRADLE_USER_HOME: 'gradle',
};

export type Variables = Record<string, string>;

/** What a variable that names a folder stands for while it is unset, from the home. */
const USUAL_FOLDERS: Variables = {
  XDG_CONFIG_HOME: '.config',
  XDG_DATA_HOME: '.local/share',
  XDG_STATE_HOME: '.local/state',
  XDG_CACHE_HOME: '.cache',
  CARGO_HOME: '.cargo',
  GRADLE_USER_HOME: '.gradle',
};

/** Where the owner has a path such as `.npmrc` or `$XDG_CONFIG_HOME/pip`. Empty if its variable is unset. */
export function ownersPath(shell: NodeJS.ProcessEnv, ownerHome: string, path: string): string {
  const [, name, rest = ''] = /^\$(\w+)\/?(.*)$/.exec(path) ?? [];
  if (!name) return join(ownerHome, path);
  const folder = shell[name] || USUAL_FOLDERS[name];
  return folder ? resolve(ownerHome, folder.replace(/^~(?=\/|$)/, '.'), rest) : '';
}

/** The variables of `host` whose names have one of these shapes. */
export const pickLike = (host: NodeJS.ProcessEnv, shapes: readonly RegExp[]): Variables =>
  pick(
    host,
    Object.keys(host).filter((name) => shapes.some((shape) => shape.test(name))),
  );

/** The variables of `host` with these names. */
export function pick(host: NodeJS.ProcessEnv, names: readonly string[]): Variables {
  return Object.fromEntries(
    names.flatMap((name) => (typeof host[name] === 'string' ? [[name, host[name]]] : [])),
  );
}

/** What a build needs of the host's environment, and the paths that those variables name. */
export function inheritedFrom(host: NodeJS.ProcessEnv, ownerHome: string) {
  const places = pick(host, CERTIFICATES);
  for (const [name, usual] of Object.entries(TOOLCHAIN_HOMES)) {
    const path = host[name] ?? (usual && ownersPath(host, ownerHome, usual));
    if (path && existsSync(path)) places[name] = path;
  }
  const variables: Variables = { ...pickLike(host, PASSED), ...places };
  return { variables, paths: Object.values(places).filter((path) => isAbsolute(path)) };
}

/** The variables with Bloom's proxy in place of the owner's, which would lead anywhere. */
export function withProxy(variables: Variables, proxy: Variables): Variables {
  const others = Object.keys(variables).filter((name) => !PROXY_VARIABLE.test(name));
  const ofJava = [variables.JAVA_TOOL_OPTIONS, proxy.JAVA_TOOL_OPTIONS].filter(Boolean).join(' ');
  return { ...pick(variables, others), ...proxy, ...(ofJava && { JAVA_TOOL_OPTIONS: ofJava }) };
}

export const cacheVariables = (cache: string): Variables =>
  Object.fromEntries(Object.entries(CACHES).map(([name, folder]) => [name, join(cache, folder)]));
