import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fillTemplate, TEMPLATE } from '@bloom/plan-file';
import { findRoot, rootLayout } from '@bloom/settings';
import { CliError, print, UsageError } from '../terminal/index.ts';
import { shown } from './place.ts';

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,59}$/u;

export function create(name: string): void {
  const root = findRoot('.');
  if (root === null) throw new UsageError('This is not inside a root. `bloom init` makes one.');
  if (!NAME.test(name)) {
    throw new UsageError(
      `${JSON.stringify(name)} cannot name a folder. Use up to 60 letters, digits and hyphens, as in order-export.`,
    );
  }
  const { repos, template } = rootLayout(root);
  const folder = join(root, name);
  if ([repos, template].includes(join(root, name.toLowerCase()))) {
    throw new UsageError(`The root keeps ${name}/ for itself. Choose another name.`);
  }
  if (existsSync(folder)) throw new CliError(`${folder} exists already. Choose another name.`);

  mkdirSync(folder);
  const created = copyTemplate(template, folder, name);
  for (const [file, text] of Object.entries(TEMPLATE)) {
    if (created.includes(file)) continue;
    writeFileSync(join(folder, file), fillTemplate(text, name));
    created.push(file);
  }
  const lines = [
    `Made ${shown(folder)}/ with ${created.sort().join(', ')}.`,
    'There, write what you want in PRD.md, then run `bloom refine`, `bloom plan` and `bloom generate`.',
    'Or write tasks.yaml yourself. `bloom run` runs it.',
  ];
  print({ name, folder, created }, lines.join('\n'));
}

function copyTemplate(template: string, folder: string, name: string): string[] {
  const paths = existsSync(template)
    ? readdirSync(template, { recursive: true, encoding: 'utf8' })
    : [];
  return paths.filter((path) => {
    const [from, to] = [join(template, path), join(folder, path)];
    const stats = statSync(from, { throwIfNoEntry: false });
    mkdirSync(stats?.isDirectory() ? to : dirname(to), { recursive: true });
    if (!stats?.isFile()) return false;
    const bytes = readFileSync(from);
    writeFileSync(to, isUtf8(bytes) ? fillTemplate(bytes.toString(), name) : bytes, {
      mode: stats.mode,
    });
    return true;
  });
}
