import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { namesProxy } from '@bloom/network';
import { pickLike, type Variables } from '../../environment.ts';
import { readText } from '../../files.ts';
import type { HomeFile, HomeFiles } from '../../home-files.ts';
import type { Host } from '../../host.ts';
import { Checkout } from '../checkout.ts';
import { owners, type Part, type Site } from '../part.ts';
import { unreadable } from '../toml.ts';
import { Filter, signInsIn, withoutSignIn } from './filter.ts';
import { npmrc, toml } from './formats.ts';
import {
  ADDRESS_VARIABLES,
  MACHINE_SOURCES,
  REFERENCE,
  REGISTRY_TOKEN,
  REPO_FILES,
  SETTING_VARIABLES,
  type Source,
  SOURCES,
} from './sources.ts';

type Reader = Pick<Site, 'host' | 'checkout' | 'isOperators' | 'isSetup' | 'isGated' | 'warn'>;

/** The owner's registries, scopes and certificates. `setup` alone gets what signs in to them. */
export function registries(site: Reader): Part {
  return readRegistries(site, new Filter(site));
}

function readRegistries(site: Reader, filter: Filter): Part {
  const { host, isOperators, isSetup } = site;
  const change = filter.for({}, isSetup && isOperators);
  const given = Object.entries(
    pickLike(host.shell, isOperators ? SETTING_VARIABLES : ADDRESS_VARIABLES),
  );
  const variables: Variables = {};
  for (const [name, value] of given) {
    const kept = change([name], value);
    if (kept !== undefined) variables[name] = kept;
  }
  if (!isOperators) return { variables };

  const [home, cache]: [HomeFiles, HomeFiles] = [{}, {}];
  for (const source of SOURCES) {
    const file = copyOf(source, filter, site);
    if (file) (source.inCache ? cache : home)[source.to] = file;
  }
  if (given.some(([name, url]) => /^npm_config_/i.test(name) && url !== withoutSignIn(url))) {
    home['.npmrc'] ??= {
      text: '',
      clean: (changed) => cleaned(changed, { format: npmrc }, filter, site),
    };
  }
  const tokens = { ...cargoTokens(site, filter), ...tokensNamedByRepo(site, filter) };
  const netrc = netrcFor(host, filter);
  if (netrc) {
    const clean = (changed: string) =>
      changed.replace(/^.*\n?/gm, (line) => (filter.findsSecretIn(line) ? '' : line));
    home['.netrc'] = { text: isSetup ? netrc : '', clean };
  }
  if (isSetup) {
    Object.assign(variables, tokens);
    moveSignInsOutOfUrls(variables, home);
  } else {
    // Yarn refuses to start where a file refers to a variable that is not set.
    for (const name of namedByRepo(site)) variables[name] ??= '';
  }
  return { variables, home, cache, read: filter.read };
}

/** What the settings name, as `setup` would get them in a workspace of the checkout at `path`. */
function survey(host: Host, isOperators: boolean, path?: string): Filter {
  const checkout = new Checkout(path, path ?? '/', host.ownerHome);
  const site = { host, checkout, isOperators, isSetup: true, warn: () => undefined };
  const filter = new Filter(site);
  readRegistries(site, filter);
  return filter;
}

/** Every token and password that `setup` would get in a workspace of this checkout. */
export const registrySecrets = (host: Host, path?: string) => [...survey(host, true, path).secrets];

/** The hosts in the owner's and the machine's settings. A repo's own can be edited by a merged change. */
export function ownersDestinations(host: Host, isOperators: boolean): string[] {
  const filter = survey(host, isOperators);
  for (const { file, format } of MACHINE_SOURCES)
    format(readText(file) ?? '', filter.for({}, false));
  const ofGo = isOperators ? (host.shell.GOPRIVATE ?? '').split(',') : [];
  return [...filter.destinations, ...ofGo.map((pattern) => pattern.replace(/\/.*/, ''))];
}

/** The owner's proxy variables, or else the proxy that a package manager's settings name. */
export function proxyVariables(host: Host): Variables {
  const { proxy } = namesProxy(host.variables) ? { proxy: undefined } : survey(host, true);
  return { ...host.variables, ...(proxy && { http_proxy: proxy, https_proxy: proxy }) };
}

function copyOf(source: Source, filter: Filter, site: Reader): HomeFile | undefined {
  const file = source.from.map((path) => owners(site.host, path)).find(existsSync);
  if (!file) return undefined;
  try {
    const text = readText(file);
    if (text === null) throw new Error('It is no small file.');
    // Other workspaces of the repo read its caches while `setup` runs.
    const copy = source.format(text, filter.for(source, site.isSetup && !source.inCache));
    return { text: copy, clean: (changed) => cleaned(changed, source, filter, site) };
  } catch {
    // /dev/null is how one tells a tool to have no settings.
    if (file !== '/dev/null') site.warn(unreadable(file));
    return undefined;
  }
}

/** `setup` may have added to the file, as `npm config set` does. That stays, and the tokens go. */
function cleaned(
  changed: string,
  source: Pick<Source, 'format' | 'signIn'>,
  filter: Filter,
  site: Reader,
): string {
  if (!filter.findsSecretIn(changed)) return changed;
  // With no `reference`: a program's text must not be able to ask for the owner's variables.
  const change = new Filter(site).for({ signIn: source.signIn }, false);
  try {
    return source.format(changed, (keys, value) => {
      if (/^~?\//.test(value)) return filter.findsSecretIn(value) ? undefined : value;
      const kept = change(keys, value);
      return kept !== undefined && filter.findsSecretIn(withoutSignIn(kept)) ? undefined : kept;
    });
  } catch {
    return '';
  }
}

/** Cargo's files are in the caches, so its tokens go by variable. That of crates.io is only for publishing. */
function cargoTokens({ host, warn }: Reader, filter: Filter): Variables {
  const tokens: Variables = {};
  const change = filter.for({}, true);
  for (const name of ['config.toml', 'config', 'credentials.toml', 'credentials']) {
    const file = owners(host, `$CARGO_HOME/${name}`);
    try {
      toml(readText(file) ?? '', (keys, value) => {
        const [table, registry = '', key] = keys;
        if (keys.at(-1) === 'token') change(keys, value);
        const variable = `CARGO_REGISTRIES_${registry.toUpperCase().replaceAll('-', '_')}_TOKEN`;
        if (table === 'registries' && key === 'token')
          tokens[variable] = host.shell[variable] ?? value;
        return undefined;
      });
    } catch {
      warn(unreadable(file));
    }
  }
  return tokens;
}

/** The variables that a checkout's own files refer to. A workspace's files are an agent's, and are not read. */
function referredToIn(path: string | undefined, host: Host): string[] {
  const text = path ? REPO_FILES.map((name) => readText(join(path, name)) ?? '').join('\n') : '';
  const names = [...text.matchAll(REFERENCE), ...text.matchAll(/"\$(\w+)"/g)].map(
    ([, name = '']) => name,
  );
  return [...new Set(names)].filter((name) => !name.startsWith('BLOOM_') && host.env[name]);
}

const namedByRepo = ({ host, checkout }: Reader) =>
  referredToIn(checkout.path, host).filter((name) => REGISTRY_TOKEN.test(name));

/** Those that reach `setup` only by a grant, since they are not named for a registry. */
export const registryVariablesToGrant = (host: Host, checkout: string) =>
  referredToIn(checkout, host).filter((name) => !REGISTRY_TOKEN.test(name));

function tokensNamedByRepo(site: Reader, filter: Filter): Variables {
  const tokens: Variables = {};
  for (const name of namedByRepo(site)) {
    const value = (tokens[name] = site.host.env[name] ?? '');
    filter.for({}, true)([isAddress(value) ? 'registry' : 'token'], value);
  }
  return tokens;
}

const isAddress = (value: string) => /^https?:\/\//.test(value);

/** The entries of `~/.netrc` for the registries that the settings name. pip, uv and Go look there. */
function netrcFor(host: Host, filter: Filter): string {
  const text = readText(owners(host, '$NETRC') || owners(host, '.netrc')) ?? '';
  const entries = text
    .replace(/^\s*#.*/gm, '')
    .split(/(?<!\S)(?=machine\s|default\s+login\s|macdef\s)/);
  const lines = entries.flatMap((entry) => {
    const field = (name: string) =>
      new RegExp(`(?<!\\S)${name}\\s+("[^"]*"|\\S+)`).exec(entry)?.[1];
    const [machine = '', login, password] = ['machine', 'login', 'password'].map(field);
    if (!password || !filter.hosts.has(machine.replace(/:\d+$/, ''))) return [];
    filter.secrets.add(password.replace(/^"|"$/g, ''));
    return [`machine ${machine}${login ? ` login ${login}` : ''} password ${password}\n`];
  });
  return lines.join('');
}

/** npm and pnpm write a registry's URL, password and all, into their caches and `node_modules`. */
function moveSignInsOutOfUrls(variables: Variables, home: HomeFiles): void {
  const lines: string[] = [];
  function move(name: string, url: string): string {
    const [pair] = /registry$/i.test(name) ? signInsIn(url) : [];
    if (!pair) return url;
    const address = withoutSignIn(url)
      .replace(/^https?:/, '')
      .replace(/\/?$/, '/');
    lines.push(
      `${address}:_auth=${Buffer.from(pair).toString('base64')}\n${address}:always-auth=true\n`,
    );
    return withoutSignIn(url);
  }
  for (const [name, url] of Object.entries(variables)) {
    if (/^npm_config_/i.test(name)) variables[name] = move(name, url);
  }
  const file = home['.npmrc'];
  const text = npmrc(file && 'text' in file ? file.text : '', ([key = ''], url) => move(key, url));
  if (lines.length > 0) home['.npmrc'] = { ...file, text: text + lines.join('') };
}
