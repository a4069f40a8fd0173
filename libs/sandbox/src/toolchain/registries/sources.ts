import { join } from 'node:path';
import { PNPM_SETTINGS } from '../package-managers.ts';
import { type Format, ini, npmrc, properties, toml, xml, yaml, yarnrc } from './formats.ts';

/** One of the owner's files of settings for a package manager. */
export interface Source {
  /** Where the tool finds it, as `ownersPath` reads it. The first that exists is used. */
  from: string[];
  /** Where it goes in the workspace's HOME, or in its caches. */
  to: string;
  inCache?: boolean;
  format: Format;
  /** How the file refers to a variable. The groups are its name and its default. */
  reference?: RegExp;
  /** Settings that are left out, by their keys joined with dots. */
  omit?: (path: string, value: string) => boolean;
  /** Settings that are for signing in, whatever their names. */
  signIn?: RegExp;
}

export const REFERENCE = /(?<!\\)\$\{(\w+)(?:(?:\?|:?-)([^}]*))?\}/g;

const SUPPORT = 'Library/Application Support';
const GO_ENV = `${process.platform === 'darwin' ? SUPPORT : '.config'}/go/env`;

/** A build's own properties can be anything, under any name. An address or a switch is no secret. */
const isPlain = (value: string) => /^(https?\\?:\/\/\S+|true|false)$/.test(value);

const ofPip = { format: ini, omit: (path: string) => /require-(virtualenv|venv)$/.test(path) };

export const SOURCES: Source[] = [
  {
    from: ['$NPM_CONFIG_USERCONFIG', '$npm_config_userconfig', '.npmrc'],
    to: '.npmrc',
    format: npmrc,
    reference: REFERENCE,
  },
  ...['rc', 'auth.ini', 'config.yaml'].map((name) => ({
    from: [`$XDG_CONFIG_HOME/pnpm/${name}`, `${PNPM_SETTINGS}/${name}`],
    to: `${PNPM_SETTINGS}/${name}`,
    format: name.endsWith('.yaml') ? yaml : npmrc,
    reference: REFERENCE,
  })),
  { from: ['.yarnrc'], to: '.yarnrc', format: yarnrc, omit: (path) => path === 'yarn-path' },
  {
    ...{ from: ['.yarnrc.yml'], to: '.yarnrc.yml', format: yaml, reference: REFERENCE },
    // These name files by their paths from the owner's home.
    omit: (path) => /^(plugins|yarnPath)\b/.test(path),
  },
  {
    ...{
      from: ['$XDG_CONFIG_HOME/.bunfig.toml', '.bunfig.toml'],
      to: '.bunfig.toml',
      format: toml,
    },
    reference: /\$\{?(\w+)\}?/g,
    omit: (path) => !path.startsWith('install.'),
  },
  { from: ['.pip/pip.conf'], to: '.pip/pip.conf', ...ofPip },
  {
    from: ['$PIP_CONFIG_FILE', `${SUPPORT}/pip/pip.conf`, '$XDG_CONFIG_HOME/pip/pip.conf'],
    to: '.config/pip/pip.conf',
    ...ofPip,
  },
  {
    from: ['$UV_CONFIG_FILE', '$XDG_CONFIG_HOME/uv/uv.toml'],
    to: '.config/uv/uv.toml',
    format: toml,
  },
  { from: ['$GOENV', '$XDG_CONFIG_HOME/go/env', GO_ENV], to: GO_ENV, format: properties },
  {
    ...{ from: ['.m2/settings.xml'], to: '.m2/settings.xml', format: xml },
    reference: /\$\{env\.(\w+)\}/g,
    omit: (path, value) =>
      /^localRepository|privateKey$/.test(path) ||
      (path.includes('.properties.') && !isPlain(value)),
    signIn: /^servers\./,
  },
  // The key to the passwords that settings.xml holds encrypted.
  {
    from: ['.m2/settings-security.xml'],
    to: '.m2/settings-security.xml',
    format: xml,
    signIn: /./,
  },
  {
    ...{
      from: ['$CARGO_HOME/config', '$CARGO_HOME/config.toml'],
      to: 'cargo/config.toml',
      inCache: true,
      format: toml,
    },
    // A compiler's cache runs as one server for the machine, which sees no other sandbox's files.
    omit: (path) => /^(env|paths|patch|include|build\.rustc-wrapper)\b/.test(path),
  },
  {
    ...{
      from: ['$GRADLE_USER_HOME/gradle.properties'],
      to: 'gradle/gradle.properties',
      inCache: true,
      format: properties,
    },
    omit: (path, value) =>
      !/^(org\.gradle\.(?!project\.)|systemProp\.(https?\.|javax\.net\.ssl\.trustStore$))/.test(
        path,
      ) && !isPlain(value),
  },
];

/** Settings for every user of the machine. Programs read these where they lie. */
export const MACHINE_SOURCES = [
  ...['/etc/npmrc', join(process.execPath, '../../etc/npmrc')].map((file) => ({
    file,
    format: npmrc,
  })),
  ...['/etc/pip.conf', '/etc/xdg/pip/pip.conf'].map((file) => ({ file, format: ini })),
];

/** The addresses of the machine's registries, which every account's repos get. */
export const ADDRESS_VARIABLES = [
  /^(npm_config_registry|COREPACK_NPM_REGISTRY|YARN_NPM_REGISTRY_SERVER|GOPROXY|GOSUMDB)$/i,
  /^(PIP_(EXTRA_)?INDEX_URL|UV_(DEFAULT_INDEX|INDEX_URL))$/,
];

/** Variables that stand for settings. npm's are named singly, since `npx` sets dozens for its own run. */
export const SETTING_VARIABLES = [
  ...ADDRESS_VARIABLES,
  /^npm_config_(@.+:registry|(\/\/.+:)?_(auth|authToken|password)|strict_ssl|legacy_peer_deps)$/i,
  /^(YARN_(REGISTRY|NPM_(AUTH_TOKEN|AUTH_IDENT|ALWAYS_AUTH)|HTTPS_CA_FILE_PATH)|BUN_CONFIG_(REGISTRY|TOKEN))$/,
  /^COREPACK_(NPM_\w+|ENABLE_\w+|INTEGRITY_KEYS|DEFAULT_TO_LATEST)$/,
  /^PIP_(?!REQUIRE_V|CONFIG_FILE)\w+$/,
  /^(UV_(?!PUBLISH_|RUN_|INTERNAL_|CONFIG_FILE)\w+|SSL_CLIENT_CERT|POETRY_HTTP_BASIC_\w+)$/,
  /^(GO(PRIVATE|NOPROXY|NOSUMDB|INSECURE)|CARGO_(REGISTRIES_\w+|NET_\w+))$/,
];

/** The files in which a repo itself names its registries. */
export const REPO_FILES = ['.npmrc', '.yarnrc.yml', 'bunfig.toml'];

/** A merged change can edit those files, so they get no variable but one that is named for a registry. */
export const REGISTRY_TOKEN = /NPM|NODE_AUTH|YARN|REGISTRY|PACKAGE|ARTIFACT|NEXUS|JFROG/i;
