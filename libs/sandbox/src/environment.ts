import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';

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
const TOOLCHAIN_HOMES: Record<string, string | null> = {
  RUSTUP_HOME: '.rustup',
  PYENV_ROOT: '.pyenv',
  RBENV_ROOT: '.rbenv',
  ASDF_DATA_DIR: '.asdf',
  MISE_DATA_DIR: '.local/share/mise',
  VOLTA_HOME: '.volta',
  JAVA_HOME: null,
  GOROOT: null,
  DOTNET_ROOT: null,
};

const PASSED = [
  /^(LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|USER|LOGNAME|SHELL|TMPDIR|DEVELOPER_DIR|SDKROOT)$/,
  /^((HTTPS?|ALL|NO)_PROXY|NODE_USE_ENV_PROXY)$/i,
  /^(npm_config_registry|COREPACK_NPM_REGISTRY|YARN_NPM_REGISTRY_SERVER|GOPROXY|GOSUMDB)$/i,
  /^(PIP_(EXTRA_)?INDEX_URL|UV_(DEFAULT_INDEX|INDEX_URL))$/,
];

/** Package managers that do not follow `XDG_CACHE_HOME` need telling. */
const CACHES = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  YARN_CACHE_FOLDER: 'yarn',
  CARGO_HOME: 'cargo',
  GOMODCACHE: 'go-modules',
  GRADLE_USER_HOME: 'gradle',
};

type Variables = Record<string, string>;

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
    const path = host[name] ?? (usual && join(ownerHome, usual));
    if (path && existsSync(path)) places[name] = path;
  }
  const passed = Object.keys(host).filter((name) => PASSED.some((shape) => shape.test(name)));
  const variables: Variables = { ...pick(host, passed), ...places };
  return { variables, paths: Object.values(places).filter((path) => isAbsolute(path)) };
}

export const cacheVariables = (cache: string): Variables =>
  Object.fromEntries(Object.entries(CACHES).map(([name, folder]) => [name, join(cache, folder)]));
