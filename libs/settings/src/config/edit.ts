import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { type Document, isAlias, isMap, isSeq } from 'yaml';
import { SettingsError } from '../environment.ts';
import { homeLayout } from '../home.ts';
import { replaceFile } from '../replace-file.ts';
import { editYaml } from '../yaml/edit.ts';
import { parseYaml, type YamlFile } from '../yaml/read.ts';
import { checkConfig, CONFIG_LIMITS, readConfigFile, refuseErrors } from './file.ts';
import { rootLayout } from './root.ts';
import type { GitProtocol, RepoEntry } from './schema.ts';

export function setGitProtocol(home: string, protocol: GitProtocol): Promise<void> {
  return editConfig(homeLayout(home).config, (document) => document.set('git_protocol', protocol));
}

export function listRepo(root: string, repo: Pick<RepoEntry, 'name' | 'url' | 'path'>) {
  return editConfig(rootLayout(root).config, (document) => {
    const repos = repoList(document);
    if (repos.items.length === 0) repos.flow = false;
    repos.add(document.createNode(repo));
  });
}

export function unlistRepo(root: string, name: string) {
  return editConfig(rootLayout(root).config, (document) => {
    const repos = repoList(document);
    repos.items = repos.items.filter((item) => {
      const repo = isAlias(item) ? item.resolve(document) : item;
      return !isMap(repo) || String(repo.get('name')).trim() !== name;
    });
    repos.flow ||= repos.items.length === 0;
  });
}

function repoList(document: Document) {
  const written = document.contents ? document.get('repos', true) : undefined;
  const repos = isAlias(written) ? written.resolve(document) : written;
  if (isSeq(repos)) return repos;
  const empty = document.createNode([] as unknown[]);
  // Comments under an empty `repos:` belong to its null value, which is about to go.
  const { comment, commentBefore } = (written ?? {}) as Partial<typeof empty>;
  empty.commentBefore = [commentBefore, comment].filter(Boolean).join('\n') || undefined;
  document.set('repos', empty);
  return empty;
}

/** Locked, so that two commands at once both keep their edit. */
async function editConfig(file: string, change: (document: Document) => void): Promise<void> {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const release = await lock(file, {
    realpath: false,
    retries: { retries: 150, minTimeout: 20, maxTimeout: 100 },
  });
  try {
    const { yaml, problems } = readConfigFile(file);
    refuseErrors(problems);
    const text = editOrRefuse(yaml, change);
    refuseErrors(checkConfig(parseYaml(text, file, CONFIG_LIMITS)).problems);
    replaceFile(file, text);
  } finally {
    await release();
  }
}

function editOrRefuse(yaml: YamlFile, change: (document: Document) => void): string {
  try {
    return editYaml(yaml, change);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    const message = `Bloom cannot edit ${yaml.file} (${reason}). Edit it by hand.`;
    throw new SettingsError(message, { cause });
  }
}
