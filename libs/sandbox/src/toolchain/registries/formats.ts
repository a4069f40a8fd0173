import { loadYaml } from '@bloom/settings';
import { DOMParser, type Element, onErrorStopParsing, XMLSerializer } from '@xmldom/xmldom';
import { parse, stringify } from 'smol-toml';
import { stringify as toYaml } from 'yaml';

/** Gives a setting's new value, or nothing to leave it out. `keys` leads to it: `['install', 'registry']`. */
export type Change = (keys: string[], value: string) => string | undefined;

/**
 * Writes a file of settings again, with each changed. Comments are left out, as they often hold an old
 * token. It throws if the text is not in the format.
 */
export type Format = (text: string, change: Change) => string;

/** A line for each setting, as `pattern` finds its key and its value. */
function byLine(
  pattern: RegExp,
  write: (key: string, value: string) => string,
  read = (value: string) => value,
): Format {
  return (text, change) =>
    text
      .split('\n')
      .flatMap((line) => {
        const [, key, given = 'true'] = pattern.exec(line.trim()) ?? [];
        const value = key && change([unquoted(key)], read(given));
        return key && value !== undefined ? [`${write(unquoted(key), value)}\n`] : [];
      })
      .join('');
}

function unquoted(text: string): string {
  if (!/^(".*"|'.*')$/.test(text)) return text;
  try {
    return String(JSON.parse(text));
  } catch {
    return text.slice(1, -1);
  }
}

/** Outside quotes, npm starts a comment at any `;` or `#` that has no backslash before it. */
function npmValue(text: string): string {
  if (/^(".*"|'.*')$/.test(text)) return unquoted(text);
  return unquoted(
    text
      .replace(/(?<!\\)[;#].*/, '')
      .replace(/\\([;#\\])/g, '$1')
      .trim(),
  );
}

const npmSettings = byLine(
  /^([^;#=\s][^=]*?)\s*(?:=\s*(.*))?$/,
  (key, value) => `${key}=${/[;#\\"'\n]|^\s|\s$/.test(value) ? JSON.stringify(value) : value}`,
  npmValue,
);

/** npm takes nothing from below a `[section]`. */
export const npmrc: Format = (text, change) =>
  npmSettings(text.replace(/^\[[^\]\n]*\]\s*$[^]*/m, ''), change);

/** Yarn 1's `.yarnrc`. */
export const yarnrc = byLine(
  /^("[^"]+"|[^#\s]\S*)\s+("(?:[^"\\]|\\.)*"|\S+)/,
  (key, value) =>
    `${JSON.stringify(key)} ${/^(true|false|\d+)$/.test(value) ? value : JSON.stringify(value)}`,
  unquoted,
);

const assignments = byLine(/^([^#!=:\s]+)\s*[=:]\s*(.*)$/, (key, value) => `${key}=${value}`);

/** Go's env file and Java's properties, where a backslash continues a line. */
export const properties: Format = (text, change) =>
  assignments(text.replace(/\\\n\s*/g, ''), change);

/** pip's, where a line that is indented more than its key continues that key's value. */
export const ini: Format = (text, change) => {
  const entries: { section: string; key?: string; value: string; indent: number }[] = [];
  for (const line of text.split('\n').filter((line) => !/^\s*([#;]|$)/.test(line))) {
    const [last, indent] = [entries.at(-1), line.search(/\S/)];
    const [, section] = /^\s*\[(.+)\]/.exec(line) ?? [];
    const [, key, value = ''] = /^\s*([^=:]+?)\s*[=:]\s*(.*?)\s*$/.exec(line) ?? [];
    if (last?.key && indent > last.indent) last.value = `${last.value}\n${line.trim()}`.trim();
    else if (section) entries.push({ section, value: '', indent });
    else if (last && key) entries.push({ section: last.section, key, value, indent });
    else throw new Error('This line is neither a section nor a setting in one.');
  }
  const lines = entries.flatMap(({ section, key, value }) => {
    if (!key) return [`[${section}]\n`];
    const changed = change([section, key], value);
    return changed === undefined ? [] : [`${key} = ${changed.replaceAll('\n', '\n  ')}\n`];
  });
  return lines.join('');
};

function changeTree(tree: unknown, keys: string[], change: Change): unknown {
  if (Array.isArray(tree)) {
    const items = tree.map((item) => changeTree(item, keys, change));
    // A list of flags means something else once one is missing.
    return items.includes(undefined) ? undefined : items;
  }
  if (typeof tree === 'string') return change(keys, tree);
  if (typeof tree !== 'object')
    return change(keys, JSON.stringify(tree)) === undefined ? undefined : tree;
  const entries = Object.entries(tree ?? {})
    .map(([key, value]) => [key, changeTree(value, [...keys, key], change)] as const)
    .filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export const toml: Format = (text, change) => stringify(changeTree(parse(text), [], change) ?? {});

/** Text such as `yes` is quoted, for the tools that read YAML 1.1. */
export const yaml: Format = (text, change) =>
  toYaml(changeTree(loadYaml(text), [], change) ?? {}, { lineWidth: 0, compat: 'yaml-1.1' });

export const xml: Format = (text, change) => {
  const document = new DOMParser({ onError: onErrorStopParsing }).parseFromString(
    text.trim(),
    'text/xml',
  );
  function changeIn(parent: Element, keys: string[]): void {
    for (const node of [...parent.childNodes]) {
      if (node.nodeType === node.COMMENT_NODE) parent.removeChild(node);
      if (node.nodeType !== node.ELEMENT_NODE) continue;
      const [element, path] = [node as Element, [...keys, node.nodeName]];
      if (element.getElementsByTagName('*').length > 0) {
        changeIn(element, path);
        if (element.getElementsByTagName('*').length === 0) parent.removeChild(element);
        continue;
      }
      const value = change(path, element.textContent?.trim() ?? '');
      if (value === undefined) parent.removeChild(element);
      else element.textContent = value;
    }
  }
  const root = document.documentElement;
  if (!root) throw new Error('It has no element.');
  changeIn(root, []);
  return `${new XMLSerializer().serializeToString(root)}\n`;
};
